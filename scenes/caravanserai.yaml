# Fifteen people in one inn for a week.
#
#   folkways stories caravanserai

title: The inn on the salt road
use: [serai]
scripts: [culture.rhai]
start: monday 06:00
for: 7d
map: {grid: [2, 2], block: 70m}

places:
  yard: {is: Square, size: [30, 24]}
  palms: {is: Green, size: [30, 20]}
  teahouse: Teahouse
  shrine: Shrine
  counting_house: Bank
  stables: Workshop
  keepers_house: {is: House, name: the keeper's house, people: house}
  servants_wing: {is: House, name: the servants' wing, people: house}
  east_gallery: {is: House, people: road}
  west_gallery: {is: House, people: road}

things:
  farida: {is: Person, home: keepers_house, shop: teahouse, money: 60, temper: 75}
  yusuf: {is: Gambler, home: keepers_house, scruples: 60}
  omid: {is: Gambler, home: servants_wing, scruples: 70}
  bibi: {is: Person, home: servants_wing, age: 80}
  batu: {is: Gambler, home: east_gallery, scruples: 50}
  rustam: {is: Gambler, home: west_gallery, scruples: 10, money: 12}
  marco: {is: Person, home: west_gallery, people: nothing, money: 60}
  lamp: {is: Treasure, name: the silver lamp, owner: farida, at: keepers_house, known_to: [farida, rustam]}
  chest: {is: TownChest, at: counting_house}

crowds:
  hands: {count: 8, is: Employee, home: any House, workplace: stables, age: 20..45, names: [Laleh, Nasrin, Kaveh, Temur, Saule, Aygul, Dilnaz, Erlan]}

player: marco
