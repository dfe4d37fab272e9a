# A pedlar comes to a hamlet with an empty purse, and needs a bed by nightfall.
title: Windfall
use: hamlet.kb
start: "17:00"
for: 1h
player: you
map:
  streets:
    - [[0, 20], [30, 20], [60, 20], [76, 20]]
    - [[30, 0], [30, 20], [30, 42]]

places:
  stall: {is: Stall, name: the apple stall, position: [21, 29], size: [10, 8]}
  well: {is: Haunt, name: the well, position: [39, 11], size: [10, 8]}
  green: {is: Haunt, name: the green, position: [46, 30], size: [16, 10]}
  forge: {name: the forge, position: [8, 11], size: [10, 8]}
  mill: {name: the mill, position: [66, 11], size: [10, 8]}
  farm: {name: the farm, position: [8, 29], size: [10, 8]}

things:
  you: {is: Pedlar, name: the pedlar, at: stall}
  hedda: {is: Villager, name: Hedda, home: farm, at: stall}
  osric: {is: Villager, name: Osric, home: forge, at: well}
  wynn: {is: Villager, name: Wynn, home: mill, at: green}
  tam: {is: Villager, name: Tam, home: farm}
  berrin: {is: Villager, name: Berrin, home: mill}
