use: [rules.kb]
for: 3h
places: {a: , b: }
things:
  alex: {is: Folk, at: a, craves: ring}
  blake: {is: Folk, at: b}
  ring: {is: Gift, at: blake, known_to: [alex]}
  rock: {is: Gift, at: a}
