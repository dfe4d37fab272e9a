# Daniel calls on a date merchant in the Gulf, and has never sat in a majlis before.
#
#   folkways play majlis --language ar --gloss en
#
# The customs and the Arabic are model-written, and await a native speaker's review.

title: An evening in the majlis
use: [lessons/majlis]
languages: [en, ar]
start: wednesday 19:45
for: 90m
map: {grid: [2, 1], block: 60m}

places:
  house:
    name: {en: the house, ar: البيت | masculine}
    position: [30, 20]
    size: [14, 10]
    rooms:
      entrance:
        is: Entrance
        name: {en: the entrance, ar: المدخل | masculine}
        furniture: [shoe_rack, 3 pot_plant]
      majlis: {is: Majlis, name: {en: the majlis, ar: المجلس | masculine}}
  next_door: {name: {en: the neighbour's house, ar: بيت الجار | masculine}, position: [100, 20]}

# The men's Arabic names are spelt alike in every case, so they fit any blank.
things:
  daniel:
    <<: {skin: pale, hair: fair, hairdo: short, build: slight, shirt: blue, wears: plain}
    is: Guest
    name: {en: Daniel | masculine, ar: دانيال}
    age: 34
    at: entrance
  sultan:
    <<: &man {skin: tan, hair: black, has_beard: yes, at: majlis}
    is: Host
    name: {en: Sultan | masculine, ar: سلطان}
    age: 48
    at: entrance
    is_keen: [yes, no]
  grandfather:
    <<: *man
    is: Elder
    name: {en: Hajj Ibrahim | masculine, ar: الحاج إبراهيم}
    age: 79
    hair: white
    heirloom: [dagger, beads]
  omar: {<<: *man, is: Man, name: {en: Omar | masculine, ar: عمر}, age: 41, has_spectacles: yes}
  yusuf: {<<: *man, is: Pourer, name: {en: Yusuf | masculine, ar: يوسف}, age: 17, has_beard: no}
  hamdan: {<<: *man, is: Neighbour, name: {en: Hamdan | masculine, ar: حمدان}, age: 62, at: next_door}
  maryam:
    <<: &child {is: Child, skin: tan, hair: black, build: slight, wears: plain, at: majlis}
    name: {en: Maryam | feminine, ar: مريم}
    age: 8
    hairdo: long
    has_skirt: yes
    playmate: [noura, ahmad]
  noura: {<<: *child, name: {en: Noura | feminine, ar: نورة}, age: 6, hairdo: tied, has_skirt: yes}
  ahmad: {<<: *child, name: {en: Ahmad | masculine, ar: أحمد}, age: 5, hairdo: short, shirt: white}
  dagger: {is: Heirloom, name: {en: the silver dagger, ar: الخنجر الفضي | masculine}, at: majlis}
  beads: {is: Heirloom, name: {en: the string of amber prayer beads, ar: مسبحة الكهرمان | feminine}, at: majlis}

strangers:
  sultan: {en: your host | masculine, ar: صاحب البيت}
  grandfather: {en: the old man | masculine, ar: الرجل المسنّ}
  omar: {en: the man in glasses | masculine, ar: صاحب النظارة}
  yusuf: {en: the young man | masculine, ar: الشاب}
  hamdan: {en: the newcomer | masculine, ar: الزائر}
  maryam: {en: a girl | feminine, ar: الطفلة الكبرى}
  noura: {en: a little girl | feminine, ar: الطفلة الصغرى}
  ahmad: {en: a little boy | masculine, ar: الطفل}

player:
  is: daniel
  briefing:
    en: >-
      Your firm hopes to ship a Gulf merchant's dates. You have only ever written to him, and he has asked you to
      his majlis, the room where he receives guests. This is one household, and people within a culture differ.
    ar: >-
      تأمل شركتك أن تشحن تمور تاجر خليجي. لم تعرفه إلا بالمراسلة، وقد دعاك إلى مجلسه، حيث يستقبل ضيوفه.
      هذا بيت واحد، والناس في الثقافة الواحدة يختلفون.
  objectives:
    - wants: greeted_all(daniel)
      says: {en: Meet the men of the family., ar: تعرّف إلى رجال العائلة.}
    - wants: daniel.has_proposed
      says: {en: Put your firm's proposal to your host., ar: اعرض مشروع شركتك على مضيفك.}
    - wants: has_won_them_over(daniel)
      says: {en: Leave as a guest whom they want to see again., ar: غادر وهم يتطلعون إلى زيارتك القادمة.}
      worth: 2
  ends: daniel.has_gone
  styles:
    polite:
      - return_the_welcome(daniel)
      - praise_god(daniel)
      - take_off_shoes(daniel) when daniel.stage is greetings
      - go(daniel, majlis) when not daniel.wears_shoes
      - give_salaam(daniel)
      - shake_hands(daniel, grandfather)
      - always shake_hands(daniel)
      - sit_down(daniel) when greeted_all(daniel)
      - all_are_well(daniel)
      - ask_after_the_family(daniel)
      - cup_in_the_right(daniel)
      - date_in_the_right(daniel)
      - hand_it_back(daniel)
      - shake_the_cup(daniel)
      - return_the_salaam(daniel)
      - rise(daniel)
      - wish_him_light(daniel)
      - wish_him_safety(daniel)
      - bless_it(daniel)
      - ask_for_more(daniel)
      - propose(daniel)
      - confirm_sunday(daniel)
      - leave_it_with_him(daniel)
      - demur(daniel)
      - give_in(daniel)
      - waft_the_smoke(daniel)
      - take_leave(daniel) when daniel.stage is over
      - ask_permission(daniel)
      - thank_him(daniel)
      - go_home(daniel) when daniel.has_said_goodbye
      - answer right
    rude:
      - say_not_at_all(daniel)
      - business_at_the_door(daniel)
      - go(daniel, majlis) when daniel.stage is greetings
      - say_hello(daniel)
      - shake_hands(daniel, yusuf)
      - sit_down(daniel) when shook_hands(daniel, yusuf)
      - business_first(daniel)
      - insist_on_business(daniel)
      - ask_after_his_wife(daniel)
      - cup_in_the_left(daniel)
      - keep_hold(daniel)
      - date_in_the_left(daniel)
      - set_it_down(daniel)
      - say_hello_back(daniel)
      - stay_seated(daniel)
      - mistake_it_for_a_blessing(daniel)
      - mistake_it_for_goodbye(daniel)
      - covet(daniel)
      - keep_it(daniel)
      - steer_to_business(daniel)
      - quote_a_price(daniel)
      - demand_a_yes(daniel)
      - say_no(daniel)
      - wave_it_on(daniel)
      - take_leave(daniel) when daniel.stage is over
      - announce_it(daniel)
      - go_home(daniel) when daniel.has_said_goodbye
      - answer wrong
    passive:
      - go(daniel, majlis) when daniel.stage is greetings
      - go_home(daniel) when daniel.stage is over
