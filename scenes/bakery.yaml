# A dozen people, one day. This file says who and what there is. What anyone does, and in which
# order, they work out for themselves.
# The Spanish and Korean are model-written, and await a native speaker's review.

title: A day around the bakery
use: [village.kb]
scripts: [town.rhai]
languages: [en, es, ko]
start: monday 08:00
for: 1d
map: {grid: [3, 2], block: 80m}

places:
  bakery: {is: Bakery, size: [16, 12], name: {en: the bakery, es: la panadería, ko: 빵집}}
  grocery: {is: Grocery, size: [16, 12], name: {en: the grocery, es: la tienda de comestibles, ko: 식료품점}}
  bank: {is: Bank, size: [20, 14], name: {en: the bank, es: el banco, ko: 은행}}
  workshop: {is: Business, size: [24, 16], name: {en: the workshop, es: el taller, ko: 공방}}
  green: {is: Park, size: [44, 28], name: {en: the green, es: el parque, ko: 공원}}
  rose_cottage: {is: House, name: {en: Rose Cottage, es: la Casa de las Rosas, ko: 장미 집}}
  mill_house: {is: House, name: {en: Mill House, es: la Casa del Molino, ko: 방앗간 집}}
  corner_flat: {is: House, name: {en: the corner flat, es: el piso de la esquina, ko: 모퉁이 아파트}}
  blue_house: {is: House, name: {en: the blue house, es: la casa azul, ko: 파란 집}}
  old_forge: {is: House, name: {en: the old forge, es: la antigua herrería, ko: 옛 대장간}}
  ferry_house: {is: House, name: {en: Ferry House, es: la Casa del Barquero, ko: 나루터 집}}

things:
  mina: {is: Employee, home: rose_cottage, workplace: workshop, money: 0, hunger: 62, name: {en: Mina | feminine, ko: 미나}}
  otto: {is: Baker, home: mill_house, workplace: bakery, name: {en: Otto | masculine, ko: 오토}}
  greta: {is: Grocer, home: mill_house, workplace: grocery, name: {en: Greta | feminine, ko: 그레타}}
  bashir: {is: Employee, home: corner_flat, workplace: bank, shift_starts: "08:00", shift_ends: "16:00", name: {en: Bashir | masculine, ko: 바시르}}
  ines: {is: Employee, home: blue_house, workplace: workshop, name: {en: Ines | feminine, ko: 이네스}}
  tomas: {is: Employee, home: blue_house, workplace: workshop, money: 2, name: {en: Tomas | masculine, ko: 토마스}}
  yuki: {is: Employee, home: old_forge, workplace: workshop, shift_starts: "12:00", shift_ends: "20:00", name: {en: Yuki | feminine, ko: 유키}}
  noor: {is: Employee, home: rose_cottage, workplace: workshop, name: {en: Noor | feminine, ko: 누르}}
  edith: {is: Person, home: old_forge, age: 81, speed: 0.8, name: {en: Edith | feminine, ko: 이디스 할머니}}
  chest: {is: TownChest, at: bank, name: {en: the town chest, es: las arcas del pueblo, ko: 마을 금고}}

crowds:
  lodgers:
    count: 3
    is: Person
    names:
      - {en: "Pavel | masculine", ko: 파벨}
      - {en: "Lu | masculine", ko: 루}
      - {en: "Sanna | feminine", ko: 산나}
    home: ferry_house
    age: 19..26

facts:
  - friends(mina, ines)
  - friends(edith, otto)
  - friends(tomas, greta)
  - friends(otto, lodgers_2)
