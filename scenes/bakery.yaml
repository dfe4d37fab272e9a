# A dozen people, one day. This file says who and what there is. What anyone does, and in which
# order, they work out for themselves.

title: A day around the bakery
use: [bakery.kb]
scripts: [town.rhai]
start: monday 08:00
for: 1d
map: {grid: [3, 2], block: 80m}

places:
  bakery: {is: Bakery, size: [16, 12]}
  grocery: {is: Grocery, size: [16, 12]}
  bank: {is: Bank, size: [20, 14]}
  workshop: {is: Business, size: [24, 16]}
  green: {is: Park, size: [44, 28]}
  rose_cottage: {is: House, name: Rose Cottage}
  mill_house: {is: House, name: Mill House}
  corner_flat: House
  blue_house: House
  old_forge: House
  ferry_house: {is: House, name: Ferry House}

things:
  mina: {is: Employee, home: rose_cottage, workplace: workshop, money: 0, hunger: 62}
  otto: {is: Baker, home: mill_house, workplace: bakery}
  greta: {is: Grocer, home: mill_house, workplace: grocery}
  bashir: {is: Employee, home: corner_flat, workplace: bank, shift_starts: "08:00", shift_ends: "16:00"}
  ines: {is: Employee, home: blue_house, workplace: workshop}
  tomas: {is: Employee, home: blue_house, workplace: workshop, money: 2}
  yuki: {is: Employee, home: old_forge, workplace: workshop, shift_starts: "12:00", shift_ends: "20:00"}
  noor: {is: Employee, home: rose_cottage, workplace: workshop}
  edith: {is: Person, home: old_forge, age: 81, speed: 0.8}

crowds:
  lodgers: {count: 3, is: Person, names: [Pavel, Lu, Sanna], home: ferry_house, age: 19..26}

facts:
  - friends(mina, ines)
  - friends(edith, otto)
  - friends(tomas, greta)
  - friends(otto, lodgers_2)
