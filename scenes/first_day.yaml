# Robin's first morning at an office in Tokyo. The staff speak Japanese, whatever the story is told in.
#
#   folkways play first_day --language en --gloss en
#   folkways play first_day --language ja --gloss en
#
# The customs and the Japanese are model-written, and await a native speaker's review.

title: First day at Midori Stationery
use: [lessons/first_day/customs, lessons/first_day/questions]
languages: [en, ja]
start: monday 08:57
for: 4h
map: {grid: [2, 1], block: 60m}

speakers: {Chief: ja, Mentor: ja, Traveller: ja, Client: ja, Newcomer: ja, priya: en}

strangers:
  yamamoto: {en: a woman in spectacles, ja: 眼鏡の女性}
  mori: {en: a man in a waistcoat, ja: ベストを着た男性}
  kobayashi: {en: a woman in yellow, ja: 黄色い服の女性}
  priya: {en: a woman with a scarf, ja: スカーフの女性}
  kondo: {en: a caller, ja: 電話の相手}

places:
  midori:
    name: {en: Midori Stationery, ja: みどり文具}
    position: [30, 20]
    size: [18, 14]
    rooms:
      lobby: {name: {en: the lobby, ja: ロビー}, furniture: [sofa, 2 pot_plant]}
      office: {name: {en: the sales office, ja: 営業課}, furniture: [2 bookcase, crates, pot_plant]}
      meeting_room: {name: {en: the meeting room, ja: 会議室}, furniture: [desk, bench, pot_plant]}
  bank_branch: {name: {en: the bank, ja: 銀行}, position: [48, 18], size: [10, 10], furniture: [counter, bench]}
  bookshop: {name: {en: Sakura Books, ja: さくら書店}, position: [100, 40], furniture: [counter, 4 bookcase]}

things:
  robin:
    <<: {skin: pale, hair: brown, hairdo: curly, build: slight, shirt: white, wears: plain}
    is: Newcomer
    name: {en: Robin | plain=Clarke, ja: クラークさん | plain=クラーク}
    age: 26
    at: lobby
    slip: [no_attachment, wrong_address]
  priya:
    <<: {skin: brown, hair: black, hairdo: long, build: slight, shirt: green, wears: scarf}
    is: Friend
    name: {en: Priya | plain=Priya, ja: プリヤさん | plain=プリヤ}
    age: 30
    at: lobby
  yamamoto:
    <<: &staff {skin: light, hair: black, build: slight, wears: plain, at: office}
    is: Chief
    name: {en: Ms Yamamoto | plain=Yamamoto, ja: 山本課長 | plain=山本}
    age: 51
    hairdo: bobbed
    shirt: black
    has_spectacles: yes
    errand: [meeting, bank]
  mori:
    <<: [{hairdo: short, build: broad, shirt: blue, wears: waistcoat}, *staff]
    is: Mentor
    name: {en: Mr Mori | plain=Mori, ja: 森さん | plain=森}
    age: 34
  kobayashi:
    <<: [{hairdo: tied, shirt: yellow, has_skirt: yes}, *staff]
    is: Traveller
    name: {en: Ms Kobayashi | plain=Kobayashi, ja: 小林さん | plain=小林}
    age: 42
    trip: [kyoto, sapporo, fukuoka]
  kondo:
    <<: [{hairdo: thin, shirt: white, wears: apron, at: bookshop}, *staff]
    is: Client
    name: {en: Mr Kondo | plain=Kondo, ja: 近藤様 | plain=近藤}
    age: 58
  desks: {is: Island, at: office}

player:
  is: robin
  briefing:
    en: >-
      Your full name is Robin Clarke, and you are from Canada. It is your first morning in the sales section
      of Midori Stationery, in Tokyo, and work starts at nine.
      This is one workplace, and people within a culture differ.
    ja: >-
      あなたはカナダ出身のロビン・クラークです。今日は東京の「みどり文具」営業課での初日で、始業は九時です。これは一つの職場の例で、同じ文化の中でも人はそれぞれです。
  objectives:
    - wants: robin.quotation is sent
      says: {en: Finish your first task., ja: 最初の仕事をやり遂げましょう。}
    - wants: robin.message is passed_on
      says: {en: See that any message gets through., ja: 伝言があれば、正しく伝えましょう。}
    - wants: robin.stage is dismissed and did_well(robin)
      says: {en: Earn a good word from the section chief., ja: 課長に認めてもらいましょう。}
      worth: 2
  ends: robin.stage is dismissed and not robin at office
  styles:
    polite:
      - answer right
      - always accept
      - ask_about_people(robin)
      - ask_about_work(robin)
      - ask_about_phones(robin)
      - go_in(robin)
      - go(robin, office) when priya.has_welcomed
      - say_good_morning(robin)
      - give_name(robin)
      - mention_home(robin)
      - ask_for_goodwill(robin)
      - read_back(robin)
      - write_the_quotation(robin)
      - show_the_draft(robin)
      - ask_for_a_moment(robin)
      - send_the_quotation(robin)
      - report(robin)
      - own_up(robin)
      - apologise(robin)
      - promise_care(robin)
      - name_the_firm(robin)
      - return_the_thanks(robin)
      - say_in_a_meeting(robin) when yamamoto.errand is meeting
      - say_out(robin)
      - take_the_message(robin)
      - pass_on(robin)
      - give_the_message(robin)
      - take_one(robin)
      - offer_help(robin)
      - pack_catalogues(robin)
      - excuse_yourself(robin)
      - go(robin, lobby) when robin.has_taken_leave
    rude:
      - answer wrong
      - always accept
      - go_in(robin)
      - go(robin, office) when priya.has_welcomed
      - say_hello(robin)
      - first_name_only(robin)
      - mention_record(robin)
      - promise_changes(robin)
      - say_got_it(robin)
      - write_the_quotation(robin)
      - send_the_quotation(robin)
      - put_it_right_alone(robin)
      - say_moshi_moshi(robin)
      - say_not_at_all(robin)
      - honour_out(robin)
      - ask_to_ring_later(robin)
      - report(robin) when robin.message is taken
      - own_up(robin)
      - blame_the_software(robin)
      - say_thanks(robin)
      - take_several(robin)
      - give_advice(robin)
      - praise_their_work(robin)
      - go(robin, lobby) when robin.has_taken_leave
    passive:
      - go(robin, office)
      - go(robin, lobby) when robin.stage is dismissed
