# Every motion of the standard library, one after another:
#
#   folkways view motions --follow ada --camera 6,40,15

title: A gallery of motions
use: [gallery.kb]
start: "12:00"
for: 4m
map: {grid: [1, 1], block: 40m}

places:
  shed: {position: [20, 12], size: [7, 7], door: no}
  lawn: {roofed: no, position: [10, 8], size: [6, 6]}
  goal: {roofed: no, position: [10, 18], size: [4, 4]}

ways:
  hatch: {is: Hatch, between: [outdoors, shed]}

things:
  ada: {is: Model, at: shed, home: lawn, partner: bo}
  bo: {is: Model, at: shed, partner: ada}
  cy: {is: Model, home: goal}
  pear: {is: Pear, at: shed}
  parcel: {is: Parcel, at: lawn, weight: 10}
  crate: {is: Crate, at: shed}
  ball: {is: Ball, at: lawn}

timeline:
  start: show_off(ada, pear, crate, ball, cy, parcel)
