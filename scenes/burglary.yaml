# A party, two burglars and a patrol. Each storyline has a file of its own and knows nothing of the
# others, and there is no timeline. `folkways explore burglary` lists what comes of their meeting.
#
# For more trouble, add stories/stray_dog to `use`.

title: The night of the party
use: [stories/party, stories/burglary, stories/witnesses, stories/police]
start: saturday 19:00
for: 75m
map: {grid: [5, 3], block: 80m}

places:
  villa:
    is: House
    name: the villa
    position: [190, 95]
    size: [20, 16]
    door: FrontDoor
    rooms: [hall, study, lounge, kitchen]
  hideout: {is: House, position: [30, 175]}
  station: {name: the police station, position: [370, 15]}
  market: {is: Corner, position: [100, 68], size: [10, 8], onward: chapel}
  chapel: {is: Corner, position: [280, 68], size: [10, 8], onward: quay}
  quay: {is: Corner, position: [380, 172], size: [10, 8], onward: school}
  school: {is: Corner, position: [260, 228], size: [10, 8], onward: market}

ways:
  study_window: {is: Window, between: [outdoors, study]}

things:
  mina: {is: Host, home: villa, at: kitchen, kitchen: kitchen, table: lounge}
  ines: {is: Guest, at: lounge}
  tomas: {is: Guest, at: lounge}
  yuki: {is: Guest, at: lounge}
  telephone: {is: Landline, at: hall}
  mobile: {is: Mobile, name: her mobile, at: ines, works: [yes, no]}
  album: {is: Album, at: study, shelf: study, owner: mina}
  necklace: {is: Valuable, at: study, owner: mina}
  watch: {is: Valuable, at: study, owner: mina}

  jo: {is: Burglar, home: hideout, mark: necklace, way_in: study_window, sets_out_at: "19:10..19:14"}
  vic: {is: Burglar, home: hideout, mark: watch, way_in: study_window, sets_out_at: "19:10..19:14"}

  okafor:
    is: Constable
    name: Constable Okafor
    at: quay
    next_stop: [market, chapel, quay, school]
    station: station
  lind: {is: Dispatcher, name: Sergeant Lind, at: station}

facts:
  - friends(ines, tomas)
  - friends(tomas, yuki)
  - welcome(ines, villa)
  - welcome(tomas, villa)
  - welcome(yuki, villa)
  - welcome(okafor, villa)
