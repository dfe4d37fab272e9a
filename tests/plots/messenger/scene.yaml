use: [rules.kb]
for: 3h
places: {garden: , tower: , kitchen: }
things:
  suitor: {is: Folk, at: garden, role: lover}
  nurse: {is: Folk, at: kitchen}
  heiress: {is: Folk, at: tower, role: lady}
