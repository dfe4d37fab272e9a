# Another map and other peoples than town.yaml, under the same script.

title: Saltmouth
use: [cultures/saltmouth, stories/petty_crime]
scripts: [culture.rhai]
start: monday 07:30
for: 1d
map: {grid: [10, 4], block: 100m}

regions:
  inland: {rect: [0, 0, 1000, 400], origin: mainland, calling: ashore}
  waterfront: {polygon: [[0, 0], [1000, 0], [1000, 100], [500, 200], [0, 200]], calling: afloat}
  skerry_town: {rect: [0, 0, 200, 400], origin: skerry}
  holm_town: {polygon: [[200, 0], [500, 0], [400, 400], [200, 400]], origin: holm}

places:
  net_lofts: {is: House, position: [50, 115]}
  kelp_cottages: {is: House, position: [350, 115]}
  weavers_close: {is: House, name: Weavers' Close, position: [150, 315]}
  holm_terrace: {is: House, name: Holm Terrace, position: [370, 285]}
  pilots_row: {is: House, name: Pilots' Row, position: [550, 85]}
  bosuns_row: {is: House, name: Bosuns' Row, position: [850, 85]}
  ledger_street: {is: House, name: Ledger Street, position: [550, 285]}
  customs_terrace: {is: House, name: Customs Terrace, position: [850, 315]}

  smokehouse: {is: Kitchen, position: [250, 115]}
  creel: {is: Kitchen, name: the Creel, position: [420, 215]}
  capstan: {is: Kitchen, name: the Capstan, position: [650, 85]}
  tea_rooms: {is: Kitchen, position: [750, 285]}
  sea_chapel: {is: Shrine, position: [150, 85]}
  hill_chapel: {is: Shrine, position: [650, 315]}
  harbour_bank: {is: Bank, position: [550, 215]}
  sail_loft: {is: Workshop, position: [250, 215], size: [24, 14]}
  customs_house: {is: Workshop, position: [750, 215], size: [24, 14]}
  lockup: {position: [650, 215]}

  long_quay: {is: Quay, position: [450, 22], size: [80, 24]}
  slipway: {is: Square, position: [250, 25], size: [30, 24]}
  drying_yard: {is: Square, position: [50, 275], size: [30, 24]}
  crane_wharf: {is: Square, position: [750, 25], size: [30, 24]}
  clock_square: {is: Square, position: [470, 375], size: [30, 24]}
  shingle: {is: Green, position: [50, 30], size: [60, 36]}
  headland: {is: Green, position: [250, 365], size: [60, 36]}
  breakwater: {is: Green, position: [950, 30], size: [60, 36]}
  bowling_green: {is: Green, position: [950, 265], size: [60, 36]}

things:
  wrack: {is: Pilferer, home: bosuns_row}
  harbourmaster: {is: Officer, name: the harbourmaster, home: lockup}

crowds:
  hands:
    count: 24
    is: Employee
    home: any House
    workplace: nearest Workshop
    shift_ends: "15:00..17:00"
    names:
      [Laney, Edik, Lanet, Galan, Pelen, Borey, Pela, Coro, Verey, Wenen, Kala, Veris, Joris,
      Dalo, Edia, Oda, Raney, Ela, Kalen, Ulen, Renan, Galet, Odo, Galun]
  families:
    count: 48
    is: Person
    home: any House
    household: 2..4
    related_by: kin
    names:
      [Belun, Sela, Alun, Lorey, Emen, Dalen, Keso, Meran, Fena, Wenet, Iset, Anow, Halia,
      Quinen, Kaley, Loro, Idith, Haris, Aban, Galis, Belet, Nelow, Anith, Verith, Lanan, Isa,
      Doret, Toria, Joren, Zelet, Lanen, Selen, Haran, Lania, Arik, Selis, Quinith, Calow,
      Odet, Yaro, Emow, Calik, Malet, Soren, Ilith, Renik, Verow, Oret]
