use: std/town
scripts: script.rhai
start: moonday 06:00                   # ~ not a start
timelin: {}                            # ~ did you mean `timeline`?
map: {grid: [2, 2], blok: 80m}         # ~ did you mean `block`?
places:
  cottage: {is: Huose}                 # ~ did you mean `House`?
  bank: {is: Bank, affords: [bankin]}  # ~ did you mean `banking`?
  mill: {is: Business, position: [80, 40]}   # ~ stands on a street
  bank: Bank                           # ~ given twice
  gran: Person                         # ~ list it under `things`
ways:
  path: {between: [bank, mil]}         # ~ did you mean `mill`?
things:
  ann: {is: Person, home: cottage}
  bob: {is: Person, mony: 3}           # ~ did you mean `money`?
  cy: {is: Person, hunger: 300}        # ~ outside the range
  di: {is: Person, money: 2,5}         # ~ decimals with a point
  ed: {is: Worker}                     # ~ has no `workplace`
  flo: {is: Worker, workplace: ann}    # ~ must be a `Business`
  gus: {is: Person, bedtime: 9pm}      # ~ not a time of day
  old tom: Person                      # ~ cannot be a name
crowds:
  - {is: Person, count: many}          # ~ not a whole number
  - {is: Person, count: 2, home: any Park}
facts:
  - frends(ann, bob)                   # ~ did you mean `friends`?
  - eat(ann)                           # ~ a goal is not a fact
timeline:
  "25:00": eat(ann)                    # ~ not a moment
  "12:00": eat(anne)                   # ~ did you mean `ann`?
  "13:00": bank.till = 3               # ~ written with `becomes`
