# Two square kilometres, three classes by three factions, and 203 people, on a market day with a
# funeral. People take their class and faction from the ground under their homes.
#
#   folkways run town --follow ilse
#   folkways run town --quiet --report town.html

title: Marrowgate
use: [cultures/marrowgate, cultures/marrowgate_manners, society, society/inquiry, society/mourning,
  society/floods, society/spongers]
scripts: [culture.rhai]
start: thursday 07:30
for: 1d
map: {grid: [9, 9], block: 160m}

# Metres east and north. A later region lies on top of an earlier one.
regions:
  heights: {rect: [0, 960, 1440, 1440], class: upper}
  midtown: {rect: [0, 480, 1440, 960], class: middle}
  bottoms: {rect: [0, 0, 1440, 480], class: lower}
  roadside: {rect: [480, 0, 960, 1440], faction: lantern}
  fenside: {polygon: [[0, 0], [640, 0], [480, 320], [480, 640], [0, 640]], faction: fen}
  weirside: {rect: [0, 640, 480, 1440], faction: weir}
  quarryside: {polygon: [[960, 0], [1440, 0], [1440, 1440], [800, 1440], [960, 1120]], faction: flint}

places:
  heron_house: {is: House, name: Heron House, position: [200, 1140], size: [24, 16]}
  willow_house: {is: House, name: Willow House, position: [420, 1020], size: [24, 16]}
  beacon_house: {is: House, name: Beacon House, position: [560, 1140], size: [24, 16]}
  amber_house: {is: House, name: Amber House, position: [760, 1260], size: [24, 16]}
  crag_house: {is: House, name: Crag House, position: [1020, 1020], size: [24, 16]}
  summit_house: {is: House, name: Summit House, position: [1240, 1260], size: [24, 16]}
  weir_court: {is: House, name: Weir Court, position: [400, 780], size: [24, 16]}
  osier_court: {is: House, name: Osier Court, position: [200, 620], size: [24, 16]}
  wick_court: {is: House, name: Wick Court, position: [540, 620], size: [24, 16]}
  tallow_court: {is: House, name: Tallow Court, position: [900, 820], size: [24, 16]}
  chisel_court: {is: House, name: Chisel Court, position: [1020, 660], size: [24, 16]}
  slate_court: {is: House, name: Slate Court, position: [1240, 820], size: [24, 16]}
  eel_row: {is: House, name: Eel Row, position: [400, 340], size: [24, 16]}
  mud_row: {is: House, name: Mud Row, position: [200, 180], size: [24, 16]}
  carters_row: {is: House, name: Carters' Row, position: [580, 420], size: [24, 16]}
  soot_row: {is: House, name: Soot Row, position: [880, 180], size: [24, 16]}
  rubble_row: {is: House, name: Rubble Row, position: [1020, 340], size: [24, 16]}
  gravel_row: {is: House, name: Gravel Row, position: [1240, 180], size: [24, 16]}

  eel_pot: {is: Kitchen, name: the Eel Pot, position: [260, 340]}
  millrace: {is: Kitchen, name: the Millrace, position: [260, 940]}
  stewpan: {is: Kitchen, name: the Stewpan, position: [720, 300]}
  lamplighter: {is: Kitchen, name: the Lamplighter, position: [560, 820]}
  gilt_spoon: {is: Kitchen, name: the Gilt Spoon, position: [860, 1100]}
  hammer: {is: Kitchen, name: the Hammer, position: [1180, 500]}
  eyrie: {is: Kitchen, name: the Eyrie, position: [1200, 1100]}

  river_shrine: {is: Shrine, position: [300, 660], size: [18, 14]}
  road_shrine: {is: Shrine, position: [720, 500], size: [18, 14]}
  cairn: {is: Shrine, position: [1180, 780], size: [18, 14]}
  west_bank: {is: Bank, position: [380, 500]}
  east_bank: {is: Bank, position: [1020, 940]}
  ropeworks: {is: Workshop, position: [420, 620], size: [36, 20]}
  candleworks: {is: Workshop, position: [720, 980], size: [36, 20]}
  cartwrights: {is: Workshop, name: the cartwright's, position: [760, 340], size: [36, 20]}
  stoneyard: {is: Workshop, position: [1060, 620], size: [36, 20]}
  moot_hall: {is: Hall, position: [760, 820], size: [24, 16]}
  watch_house: {position: [860, 660]}
  ferry_inn: {name: the Ferry Inn, position: [240, 780]}

  market: {is: Marketplace, position: [720, 690], size: [70, 60]}
  graveyard: {is: Graveyard, position: [720, 1360], size: [60, 50]}

  wash_steps: {is: Square, position: [260, 510], size: [30, 24], gender: woman}
  boat_sheds: {is: Square, position: [100, 510], size: [30, 24], gender: man}
  weir_well: {is: Square, position: [380, 1150], size: [30, 24], gender: woman}
  weir_bench: {is: Square, position: [220, 1000], size: [30, 24], gender: man}
  pump_yard: {is: Square, position: [540, 350], size: [30, 24]}
  toll_square: {is: Square, position: [540, 930], size: [30, 24]}
  masons_yard: {is: Square, name: the masons' yard, position: [1020, 450], size: [30, 24]}
  high_terrace: {is: Square, position: [1060, 1150], size: [30, 24]}

  reed_beds: {is: Green, position: [80, 260], size: [80, 60]}
  water_meadow: {is: Green, position: [80, 880], size: [80, 60]}
  willow_walk: {is: Green, position: [400, 1340], size: [80, 60]}
  drovers_common: {is: Green, name: the drovers' common, position: [720, 100], size: [80, 60]}
  orchard: {is: Green, position: [880, 560], size: [80, 60]}
  lamp_gardens: {is: Green, position: [560, 1050], size: [80, 60]}
  spoil_heaps: {is: Green, position: [1040, 220], size: [80, 60]}
  old_quarry: {is: Green, position: [1360, 700], size: [80, 60]}
  lookout: {is: Green, position: [1040, 1340], size: [80, 60]}

things:
  old_ansa: {is: Departed, name: old Ansa, born_in: weir_court, lived_in: crag_house, grave: graveyard}
  # Her daughter keeps the ways of both peoples.
  ilse: {is: Person, home: crag_house, gender: woman, age: 52, grief: 80}
  # A stranger, who keeps nobody's.
  tobin: {is: Person, home: ferry_inn, gender: man, faction: nothing, class: nothing, hunger: 20}
  chest: {is: TownChest, name: the town chest, at: moot_hall}
  sly: {is: Pilferer, home: soot_row, gender: man}
  magpie: {is: Pilferer, home: mud_row, gender: woman}
  cadge: {is: Sponger, home: eel_row, gender: man}
  wheedle: {is: Sponger, home: wick_court, gender: woman}
  mooch: {is: Sponger, home: rubble_row, gender: man}

crowds:
  constables:
    count: 3
    is: Officer
    names: [Constable Orrin, Constable Vesk, Constable Maudry]
    home: watch_house
    gender: [woman, man]
  traders:
    count: 7
    is: Trader
    home: any House
    pitch: market
    gender: [woman, man]
    names: [Belun, Belik, Belith, Edun, Ranet, Vero, Calis]
  workers:
    count: 86
    is: Employee
    home: any House
    household: 2..3
    related_by: kin
    workplace: nearest Workshop
    shift_starts: "08:00..09:30"
    shift_ends: "15:00..17:00"
    gender: [woman, man]
    names:
      [Nora, Boran, Abia, Torey, Meria, Selith, Abey, Nelen, Soran, Delik, Kesia, Harow, Joro,
      Emet, Oren, Halis, Talan, Torik, Abis, Orik, Orey, Aran, Abun, Yaris, Fenia, Haret,
      Harun, Quiney, Ulan, Lano, Torith, Ulith, Halow, Veria, Veren, Nelo, Sorun, Alo, Aro,
      Lana, Dorow, Galow, Noro, Loran, Ilia, Galo, Valet, Dora, Odan, Ranen, Toris, Kesan,
      Haley, Wenith, Delan, Quina, Pelia, Idun, Keset, Iden, Fenik, Beley, Ranan, Pelo, Idik,
      Alith, Dorith, Joria, Nelet, Noris, Orun, Elan, Sora, Aren, Ala, Ilik, Boria, Lorun,
      Jorith, Renet, Talith, Abik, Elen, Noren, Loris, Odow]
  families:
    count: 100
    is: Person
    home: any House
    household: 2..4
    related_by: kin
    age: 12..85
    gender: [woman, man]
    names:
      [Isia, Selet, Wenis, Rania, Valen, Ulia, Halet, Halith, Wenun, Nelis, Taley, Yaret,
      Valia, Nelith, Toro, Pelan, Mera, Kesis, Calan, Ranis, Renia, Oden, Ranun, Deley, Borun,
      Toren, Kalia, Malik, Zela, Ara, Ilun, Kalet, Talis, Yara, Soret, Talen, Emik, Isey,
      Galith, Talun, Odis, Bora, Weney, Talik, Arith, Ilet, Ula, Coria, Wena, Malis, Ulet,
      Odik, Belis, Dela, Aba, Fenun, Elet, Nelik, Halan, Kesun, Zelith, Emith, Yarun, Malan,
      Malia, Orow, Halen, Hala, Kalith, Zelan, Ulow, Sorow, Neley, Zelow, Corow, Torun, Isan,
      Halo, Calia, Zelun, Renith, Bela, Jora, Merith, Lorik, Tala, Emo, Edow, Harith, Renis,
      Valith, Anan, Kalan, Borik, Loria, Tora, Ila, Quinis, Maley, Jorik]

facts:
  - raised_by_reedfolk(ilse)
  - next_of_kin(ilse, old_ansa)
  - mourns(ilse, old_ansa)
  - off_duty(ilse)

timeline:
  "12:00":
    do: lamplighter.class becomes upper
    says: The Lamplighter puts up its prices and lays white cloths.
  "15:30": funeral(old_ansa)
