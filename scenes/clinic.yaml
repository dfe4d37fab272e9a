# One afternoon, six storylines that were written apart. Follow Noor to the doctor and home again,
# or Otto as he carries dishes past a ball game: `folkways run clinic --follow noor`.

title: An afternoon of interruptions
use:
  - stories/clinic
  - stories/phone_calls
  - stories/errands
  - stories/pickpocket
  - stories/witnesses
  - stories/party
  - stories/ball_game
seed: 2
start: wednesday 15:00
for: 1h
map: {grid: [7, 2], block: 80m}

places:
  clinic:
    position: [30, 95]
    size: [16, 14]
    rooms:
      reception: {furniture: [3 bench, 2 pot_plant]}
      surgery: {furniture: [bench, bed, desk, 2 shelves, pot_plant]}
  arcade: {roofed: no, position: [280, 70], size: [12, 8]}
  flat: {is: House, name: the flat, position: [530, 95]}
  cottage: {is: House, position: [530, 145]}
  lodgings: {is: House, position: [200, 145]}
  station: {name: the police station, position: [440, 145]}
  farmhouse: {is: House, position: [95, 95], rooms: [porch, scullery]}
  north_verge: {roofed: no, position: [112, 90], size: [10, 10]}
  south_verge: {roofed: no, position: [112, 70], size: [10, 10]}
  orchard: {roofed: no, position: [135, 94], size: [16, 14]}

things:
  noor: {is: Citizen, home: flat, money: 30, hunger: 45, holds: [Mobile, Apple]}
  bashir: {is: Person, home: lodgings, money: 20}
  sato: {is: Doctor, name: Dr Sato, at: surgery, surgery: surgery}
  greta: {is: Receptionist, at: reception, desk: reception, doctor: sato}
  front_desk: {is: FrontDesk, at: reception, position: [-4, 1], facing: east}
  edith: {is: Worrier, home: cottage, dear_one: noor, rings_at: "15:16..15:26", holds: Mobile}
  lu: {is: Person, home: cottage, holds: Mobile}
  finn: {is: Pickpocket, home: lodgings, at: arcade, pitch: arcade, starts_at: "15:15"}
  lind: {is: Dispatcher, name: Sergeant Lind, at: station}

  otto: {is: Host, at: scullery, kitchen: scullery, table: orchard, dishes_to_make: 10}
  pia: {is: Player, at: north_verge, ground: north_verge, mate: sam}
  sam: {is: Player, at: south_verge, ground: south_verge, mate: pia}
  ball: {is: Ball, at: north_verge, pitch: north_verge}

facts:
  - ailing(noor)
  - ailing(bashir)
  - friends(noor, lu)
