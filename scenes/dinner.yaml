# Alex visits a friend's family for dinner, and knows none of their customs.
#
#   folkways play dinner --language ko --gloss en
#
# The customs and the Korean are model-written, and await a native speaker's review.

title: Dinner with the Parks
use: [cultures/korean_table, lessons/dinner_questions]
languages: [en, ko]
start: saturday 18:00
for: 90m
map: {grid: [2, 1], block: 60m}

places:
  house:
    name: {en: the Parks' house, ko: 준호네 집}
    position: [30, 20]
    size: [14, 11]
    rooms:
      entrance: {name: {en: the entrance, ko: 현관}, furniture: [2 shoe_rack, sideboard, 2 pot_plant]}
      living_room:
        is: Room
        name: {en: the living room, ko: 거실}
        furniture:
          - {is: folding_screen, position: [0, 2.9], facing: south}
          - {is: pot_plant, position: [-1.8, 2.8]}
          - {is: pot_plant, position: [1.8, 2.8]}
      kitchen: {is: Room, name: {en: the kitchen, ko: 부엌}, furniture: [kitchen_counter, sideboard, shelves]}
      bedroom: {is: Room, name: {en: Grandmother's room, ko: 할머니 방}, furniture: [bed, wardrobe, desk, rug]}
  office: {name: {en: the office, ko: 회사}, position: [100, 40]}

things:
  alex:
    <<: {skin: pale, hair: red, hairdo: curly, build: slight, shirt: green, wears: scarf}
    is: Guest
    name: {en: Alex, ko: 알렉스}
    age: 24
    upbringing: abroad
    at: entrance
    table: table
    host: mother
  gran:
    <<: &family {upbringing: korean, home: house, table: table, skin: light, hair: black, build: slight}
    is: Elder
    name: {en: Grandmother | feminine, ko: 할머니}
    age: 82
    speed: 0.8
    at: living_room
    bedroom: bedroom
    hair: white
    hairdo: bun
    shirt: violet
    wears: shawl
    has_skirt: yes
    has_spectacles: yes
  mother:
    <<: [{hairdo: bobbed, shirt: rose, wears: apron}, *family]
    is: Cook
    name: {en: Mother | feminine, ko: 어머니}
    age: 54
    at: kitchen
    kitchen: kitchen
  father:
    <<: [{hairdo: short, build: broad, shirt: white, wears: waistcoat}, *family]
    is: Pourer
    name: {en: Father | masculine, ko: 아버지}
    age: 56
    at: office
    wears_shoes: yes
    leaves_work_at: "18:00..18:15"
  junho:
    <<: [{hairdo: short, shirt: yellow, wears: plain}, *family]
    is: Youth
    name: {en: Junho | masculine, ko: 준호}
    age: 23
    at: living_room
  table: {is: Table, at: living_room, position: [0, 1]}
  pears: {is: Gift, name: {en: a box of pears, ko: 배 한 상자}, at: alex}

player:
  is: alex
  briefing:
    en: Your friend Junho has asked you to dinner with his family. You have just stepped inside. This is one traditional household, and Korean families differ.
    ko: 친구 준호가 가족 저녁 식사에 초대했습니다. 방금 현관에 들어섰습니다. 이 집은 전통을 따르는 한 가정일 뿐이며, 예절은 집집마다 다릅니다.
  objectives:
    - wants: greeted(alex, gran) and greeted(alex, mother) and greeted(alex, father)
      says: {en: "Greet Junho's grandmother and parents.", ko: 준호의 할머니와 부모님께 인사하세요.}
    - wants: pears.holder is mother
      says: {en: "Give your gift to Junho's mother.", ko: 준호의 어머니께 선물을 드리세요.}
    - wants: alex.drinks > 0 and alex.has_had_more
      says: {en: Have a drink and a second helping., ko: 한 잔 마시고 밥도 한 그릇 더 드세요.}
    - wants: alex.has_said_goodbye and alex.has_begun and is_charmed_by_guest(mother, alex)
      says: {en: "Say goodbye, and be asked to come again.", ko: 작별 인사를 하고 또 오라는 말을 들으세요.}
  ends: alex.has_said_goodbye
  styles:
    polite:
      - answer right
      - take_off_shoes(alex)
      - go(alex, living_room)
      - always accept
      - give_age_as_to_an_elder(alex)
      - play_down_ones_korean(alex)
      - own_to_liking_spice(alex)
      - greet_on_ones_feet(alex)
      - bow_to(alex, gran)
      - bow_to(alex, father)
      - bow_to(alex, mother)
      - say_hi(alex, junho)
      - give_with_both_hands(alex)
      - start_eating(alex) when gran.has_begun
      - empty_a_bowl(alex)
      - pour_for(alex, father) when alex.has_a_drink
      - drink_with_head_turned(alex)
      - demur(alex)
      - demur(alex)
      - accept_more(alex)
      - part_from_the_eldest(alex) when gran.has_judged and alex.drinks > 0
      - bid_the_eldest_stay_well(alex)
      - say_goodbye(alex) when parted_after_dinner(alex, gran)
    rude:
      - answer wrong
      - go(alex, living_room)
      - always accept
      - give_age_as_to_a_friend(alex)
      - thank_as_to_a_friend(alex)
      - answer_spice_as_to_a_friend(alex)
      - greet_from_ones_cushion(alex)
      - always say_hi(alex)
      - give_with_one_hand(alex)
      - start_eating(alex)
      - pour_own(alex)
      - always drink(alex)
      - empty_a_bowl(alex)
      - always accept_more(alex)
      - say_goodbye(alex) when gran.has_judged and time > 18:25
    # Does nothing wrong, but leaves the greetings, the gift and the answers undone.
    silent:
      - take_off_shoes(alex)
      - go(alex, living_room)
      - start_eating(alex) when gran.has_begun
      - empty_a_bowl(alex)
      - demur(alex)
      - demur(alex)
      - accept_more(alex)
      - say_goodbye(alex) when gran.has_judged
    passive:
      - go(alex, living_room)
      - say_goodbye(alex) when time > 18:20
