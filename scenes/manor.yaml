# Three heirs want an emerald that is never left alone. Each storyline has a file of its own and names
# none of the others. No file has a trick in it: the heirs work those out.
#
#   folkways run manor --seed 2
#   folkways explore manor

title: The emerald
use:
  - stories/manor/heirs
  - stories/manor/pastimes
  - stories/manor/chimneys
  - stories/manor/letters
  - stories/manor/damp
  - stories/manor/reckoning
start: sunday 15:00
for: 90m
map: {grid: [3, 2], block: 70m}

places:
  manor:
    position: [105, 85]
    size: [26, 18]
    rooms:
      hall: {}
      gallery: {furniture: [2 sofa, sideboard, rug]}
      library: {is: Hearth, furniture: [desk, 3 bookcase, hearth, sofa]}
      kitchen: {is: Hearth, furniture: [kitchen_counter, hearth, dining_table]}
      pantry: {furniture: [2 shelves]}
  guest_wing: {position: [175, 85]}
  lodge: {is: Lodge, position: [35, 15]}
  gate: {position: [175, 15], roofed: no, size: [10, 8]}

things:
  emerald: {is: Treasure, at: gallery, stand: gallery}
  agatha: {is: Resident, name: Aunt Agatha, age: 78, at: gallery, haunt: gallery, is_handy: [yes, no, no]}
  colonel: {is: Resident, name: Colonel Bray, age: 66, at: library, haunt: [library, gallery], is_handy: yes}
  pell: {is: Housekeeper, name: Mrs Pell, age: 55, at: kitchen, haunt: kitchen, store: pantry, is_a_worrier: [yes, no]}
  felix: &heir
    is: Heir
    age: 28
    home: guest_wing
    at: hall
    haunt: [hall, library, gallery]
    is_handy: [yes, no]
    tempted_at: "15:05..15:25"
  cora: {<<: *heir, age: 31}
  jasper: {<<: *heir, age: 24}
