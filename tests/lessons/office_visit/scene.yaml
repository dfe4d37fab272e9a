title: A sales call at Yamato Trading
use: [visit.kb]
languages: [en, ja]
start: tuesday 09:55
for: 60m
places:
  office:
    name: {en: Yamato Trading, ja: 大和商事}
    rooms:
      lobby: {name: {en: the reception, ja: 受付}}
      meeting_room: {name: {en: the meeting room, ja: 応接室}}
      back_office: {name: {en: the sales office, ja: 営業部}}
things:
  kim: {is: Visitor, name: {en: Kim, ja: キムさん}, rank: 1, at: lobby}
  sato: {is: Staff, name: {en: Ms Sato, ja: 佐藤さん}, rank: 0, at: lobby}
  tanaka: {is: Host, name: {en: Director Tanaka, ja: 田中部長 | plain=田中}, rank: 3, at: back_office}
  suzuki: {is: Host, name: {en: Manager Suzuki, ja: 鈴木課長 | plain=鈴木}, rank: 2, at: back_office}
  ito: {is: Host, name: {en: Mr Ito, ja: 伊藤さん | plain=伊藤}, rank: 1, at: back_office}
  far_seat: {is: Seat, name: {en: the far seat, ja: 奥の席}, honour: 4, at: meeting_room}
  window_seat: {is: Seat, name: {en: the window seat, ja: 窓側の席}, honour: 3, at: meeting_room}
  middle_seat: {is: Seat, name: {en: the middle seat, ja: 真ん中の席}, honour: 2, at: meeting_room}
  door_seat: {is: Seat, name: {en: the seat by the door, ja: 入口側の席}, honour: 1, at: meeting_room}
player:
  is: kim
  briefing:
    en: Director Tanaka will see you at ten about your firm's software. Will he buy it?
    ja: 十時から田中部長に自社のソフトを売り込みます。買ってもらえるでしょうか。
  objectives:
    - {wants: "every h: Host has gave_card(kim, h)", says: {en: Give each host a card., ja: 先方全員に名刺を渡す。}}
    - {wants: kim.talk is trial, says: {en: Get them to try the software., ja: ソフトを試してもらう。}}
  ends: kim.has_left
  styles:
    polite: [announce(kim), announce_politely(kim), "go(kim, meeting_room)", "card_with_both_hands(kim, tanaka)",
      "card_with_both_hands(kim, suzuki) when gave_card(kim, tanaka)",
      "card_with_both_hands(kim, ito) when gave_card(kim, suzuki)",
      "sit_down(kim, far_seat) when kim.invited is to_sit", sip_tea(kim) when kim.invited is to_drink,
      do_business(kim) when kim.tea is sipped, small_talk(kim), pitch_humbly(kim), ask_the_concern(kim),
      offer_a_trial(kim), take_leave(kim) when kim.talk is trial, answer right]
    rude: [announce(kim), announce_casually(kim), "go(kim, meeting_room)", "sit_down(kim, far_seat)",
      "card_with_one_hand(kim, ito)", always card_with_one_hand(kim), sip_tea(kim), pitch_casually(kim),
      do_business(kim) when kim.tea is sipped, press_for_yes(kim), take_leave(kim) when kim.talk is closed, answer wrong]
