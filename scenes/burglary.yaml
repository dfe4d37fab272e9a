# A party, two burglars and a patrol. Each storyline has a file of its own and knows nothing of the
# others, and there is no timeline. `folkways explore burglary` lists what comes of their meeting.
#
# For more trouble, add stories/stray_dog to `use`.
# The Spanish and Korean are model-written, and await a native speaker's review.

title: The night of the party
use: [stories/party, stories/burglary, stories/witnesses, stories/police]
languages: [en, es, ko]
start: saturday 19:00
for: 75m
map: {grid: [5, 3], block: 80m}

places:
  villa:
    is: House
    name: {en: the villa, es: el chalé, ko: 저택}
    position: [190, 95]
    size: [20, 16]
    door: {is: FrontDoor, name: {en: the villa door, es: la puerta del chalé, ko: 저택 현관문}}
    rooms:
      hall: {name: {en: the hall, es: el recibidor, ko: 복도}}
      study: {name: {en: the study, es: el estudio, ko: 서재}, furniture: [desk, sideboard, 3 bookcase, rug]}
      lounge: {name: {en: the lounge, es: el salón, ko: 거실}, furniture: [sideboard, 2 sofa, 2 pot_plant, rug]}
      kitchen: {name: {en: the kitchen, es: la cocina, ko: 부엌}, furniture: [kitchen_counter, shelves, dining_table]}
  hideout: {is: House, position: [30, 175], name: {en: the hideout, es: el escondite, ko: 은신처}}
  station: {name: {en: the police station, es: la comisaría, ko: 경찰서}, position: [370, 15]}
  market: {is: Corner, position: [100, 68], size: [10, 8], onward: chapel, name: {en: the market, es: el mercado, ko: 시장}}
  chapel: {is: Corner, position: [280, 68], size: [10, 8], onward: quay, name: {en: the chapel, es: la capilla, ko: 예배당}}
  quay: {is: Corner, position: [380, 172], size: [10, 8], onward: school, name: {en: the quay, es: el muelle, ko: 부두}}
  school: {is: Corner, position: [260, 228], size: [10, 8], onward: market, name: {en: the school, es: la escuela, ko: 학교}}

ways:
  study_window: {is: Window, between: [outdoors, study], name: {en: the study window, es: la ventana del estudio, ko: 서재 창문}}

things:
  mina: {is: Host, home: villa, at: kitchen, kitchen: kitchen, table: lounge, name: {en: Mina | feminine, ko: 미나}}
  ines: {is: Guest, at: lounge, name: {en: Ines | feminine, ko: 이네스}}
  tomas: {is: Guest, at: lounge, name: {en: Tomas | masculine, ko: 토마스}}
  yuki: {is: Guest, at: lounge, name: {en: Yuki | feminine, ko: 유키}}
  telephone: {is: Landline, at: hall}
  mobile: {is: Mobile, name: {en: her mobile, es: su móvil | masculine, ko: 휴대폰}, at: ines, works: [yes, no]}
  album: {is: Album, at: study, shelf: study, owner: mina, name: {en: the album, es: el álbum, ko: 앨범}}
  necklace: {is: Valuable, at: study, owner: mina, name: {en: the necklace, es: el collar, ko: 목걸이}}
  watch: {is: Valuable, at: study, owner: mina, name: {en: the watch, es: el reloj, ko: 손목시계}}

  jo: {is: Burglar, home: hideout, mark: necklace, way_in: study_window, sets_out_at: "19:10..19:14", name: {en: Jo | feminine, ko: 조}}
  vic: {is: Burglar, home: hideout, mark: watch, way_in: study_window, sets_out_at: "19:10..19:14", name: {en: Vic | masculine, ko: 빅}}

  okafor:
    is: Constable
    name: {en: Constable Okafor, es: el agente Okafor, ko: 오카포 순경}
    at: quay
    next_stop: [market, chapel, quay, school]
    station: station
  lind: {is: Dispatcher, name: {en: Sergeant Lind, es: la sargento Lind, ko: 린드 경사}, at: station}

facts:
  - friends(ines, tomas)
  - friends(tomas, yuki)
  - welcome(ines, villa)
  - welcome(tomas, villa)
  - welcome(yuki, villa)
  - welcome(okafor, villa)
