# Nadia plans an evening and tells one friend. Who else hears of it, and who comes, is up to the lane.
#
#   folkways stories gathering --about nadia
#   folkways run gathering --quiet --report lane.html

title: Word goes round
use: [society]
scripts: [culture.rhai]
start: thursday 18:00
for: 53h
map: {grid: [3, 2], block: 80m}

places:
  well: {is: Square, size: [30, 24]}
  common: {is: Green, size: [40, 30]}
  copper_pan: {is: Kitchen, name: the Copper Pan}
  chapel: Shrine
  bank: Bank
  tannery: Workshop
  corner_house: House
  cottage: {is: House, count: 9}

things:
  nadia: {is: Person, home: corner_house, age: 66, guests_to_ask: 1}
  chest: {is: TownChest, at: bank}

crowds:
  neighbours:
    count: 25
    is: Person
    home: any House
    hospitality: 0..85
    names:
      [Piet, Asha, Bram, Cleo, Dov, Edda, Finn, Gita, Hugo, Iris, Joss, Kira, Lev, Mona, Nils,
      Opal, Rafi, Suki, Teo, Una, Vik, Wren, Xavi, Yola, Zed]

timeline:
  start: have_people_round(nadia)
