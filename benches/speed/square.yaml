# Everyone is in one square, which is the only place to gather or stroll.

use: [cultures/marrowgate]
scripts: [culture.rhai]
start: monday 09:00

regions:
  all: {rect: [0%, 0%, 100%, 100%], class: middle, faction: fen}

places:
  square: {is: Square, affords: [gathering, strolling]}
  shrine: {is: Shrine, roofed: no}
  kitchen: {is: Kitchen, roofed: no}

crowds:
  crowd: {count: 100, is: Person, at: square, gender: [woman, man], faction: [fen, lantern, flint]}
