use: [rules.kb]
for: 3h
places: {kitchen: , pantry: , hall: }
things:
  ann: {is: Folk, at: kitchen, sly: yes}
  bo: {is: Folk, at: kitchen}
  cake: {is: Cake, at: kitchen}
