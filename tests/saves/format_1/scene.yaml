use: rules
map: {grid: [4, 1], block: 200m}
regions:
  all: {rect: [0, 0, 800, 200], shore: near}
places:
  jetty: {is: Jetty, position: [40, 20]}
  hut: {position: [760, 20]}
things:
  ann: {is: Fisher, at: jetty, hunger: 70}
  bo: {is: Fisher, at: jetty, mate: ann, hunger: 0}
  cy: {is: Fisher, at: hut, hunger: 0}
timeline:
  "06:08": confide(bo)
  "06:10": stroll(cy, jetty)
