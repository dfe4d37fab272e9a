use: [rules.kb]
for: 3h
places: {castle: , mountain: , cave: , harem: }
things:
  ruler: {is: Folk, at: castle, king: yes}
  squire: {is: Folk, at: castle, knight: yes}
  dragon: {is: Folk, at: mountain, monster: yes}
  wisp: {is: Folk, at: cave, spirit: yes}
  beauty: {is: Folk, at: harem, fair: yes}
  lamp: {is: Lamp, at: dragon}
facts: ["loyal(squire, ruler)"]
