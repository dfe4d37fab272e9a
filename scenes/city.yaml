# The town's people and customs on a map that grows with them. Everything is given as a share, so:
#
#   folkways run city --population 10000 --quiet

title: Greater Marrowgate
use: [cultures/marrowgate, stories/petty_crime, livelihoods]
scripts: [culture.rhai]
start: monday 06:00
for: 1d
map: {block: 120m}

regions:
  heights: {rect: [0%, 67%, 100%, 100%], class: upper}
  midtown: {rect: [0%, 33%, 100%, 67%], class: middle}
  bottoms: {rect: [0%, 0%, 100%, 33%], class: lower}
  fenside: {rect: [0%, 0%, 33%, 50%], faction: fen}
  weirside: {rect: [0%, 50%, 33%, 100%], faction: weir}
  roadside: {rect: [33%, 0%, 67%, 100%], faction: lantern}
  quarryside: {rect: [67%, 0%, 100%, 100%], faction: flint}

places:
  house: {is: House, one_per: 8}
  kitchen: {is: Kitchen, one_per: 30}
  store: {is: Store, one_per: 60}
  shrine: {is: Shrine, one_per: 70}
  bank: {is: Bank, one_per: 100}
  workshop: {is: Workshop, one_per: 50, size: [26, 20]}
  hall: {is: Hall, one_per: 200}
  market: {is: Marketplace, one_per: 200, size: [42, 36]}
  square: {is: Square, one_per: 25, size: [26, 24]}
  green: {is: Green, one_per: 25, size: [42, 36]}

crowds:
  constable: {count: 2, is: Officer, home: any House, gender: [woman, man]}
  pilferer: {count: 1, is: Pilferer, home: any House, gender: [woman, man]}
  trader: {count: 35, is: Trader, home: any House, pitch: nearest Marketplace, gender: [woman, man]}
  worker:
    count: 440
    is: Employee
    home: any House
    household: 2..3
    related_by: kin
    workplace: nearest Workshop
    shift_starts: "08:00..09:30"
    shift_ends: "15:00..17:00"
    gender: [woman, man]
  resident:
    count: 522
    is: Person
    home: any House
    household: 2..4
    related_by: kin
    age: 12..85
    gender: [woman, man]
