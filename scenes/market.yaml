# Sam does the shopping at a market in Spain, and knows none of its customs.
#
#   folkways play market --language es --gloss en
#
# The customs and the Spanish are model-written, and await a native speaker's review.

title: Saturday at the market
use: [cultures/spanish_market, lessons/market_questions]
languages: [en, es]
start: saturday 10:00
for: 45m
map: {grid: [1, 1], block: 60m}

places:
  fruit_stall:
    <<: &stall {is: Stall, size: [6, 5]}
    name: {en: the fruit stall, es: la frutería}
    position: [22, 12]
  fish_stall: {<<: *stall, name: {en: the fish stall, es: la pescadería}, position: [30, 12]}
  cheese_stall: {<<: *stall, name: {en: the cheese stall, es: la quesería}, position: [38, 12]}
  square: {name: {en: the square, es: la plaza}, roofed: no, position: [12, 12], size: [8, 8], furniture: [{is: fountain, position: [0, 2]}, 2 bench]}
  flats: {name: {en: the block of flats, es: el bloque de pisos}, position: [30, 45]}

things:
  sam: {is: Shopper, name: {en: Sam | masculine}, age: 26, hair: fair, hairdo: short, skin: pale, shirt: yellow, origin: visitor, money: 15, at: square, home: flats}

  carmen: {is: Seller, name: {en: Carmen | feminine}, age: 61, hairdo: bun, skin: tan, shirt: red, origin: local, at: fruit_stall, has_parsley: yes}
  paco: {is: Seller, name: {en: Paco | masculine}, age: 54, hairdo: thin, has_beard: yes, build: full, shirt: blue, origin: local, at: fish_stall}
  lucia: {is: Seller, name: {en: Lucía | feminine}, age: 28, hairdo: tied, shirt: green, origin: local, at: cheese_stall}

  pilar:
    <<: &neighbour {is: Shopper, origin: local, money: 40, at: square, home: flats, sets_out_at: "10:00..10:03"}
    name: {en: Doña Pilar | feminine, es: doña Pilar}
    age: 78
    hairdo: curly
    shirt: violet
    wears: shawl
    has_skirt: yes
    at: fruit_stall
    turn_at: fruit_stall
  manolo: {<<: *neighbour, name: {en: Don Manolo | masculine, es: don Manolo}, age: 70, hairdo: thin, has_spectacles: yes, shirt: white}
  marta: {<<: *neighbour, name: {en: Marta | feminine}, age: 35, hairdo: long, shirt: rose, hurry: 40..70}

  tomatoes: {is: Fruit, name: {en: the tomatoes | plural, es: los tomates}, at: fruit_stall, price: 2..3}
  oranges: {is: Fruit, name: {en: the oranges | plural, es: las naranjas}, at: fruit_stall, price: 1, peel: orange}
  sardines: {is: Fish, name: {en: the sardines | plural, es: las sardinas}, at: fish_stall, price: 4..5, stock: 1..3, substitute: hake}
  hake: {is: Fish, name: {en: the hake, es: la merluza}, at: fish_stall, portion: half_kilo, price: 7}
  manchego: {is: Cheese, name: {en: the Manchego, es: el queso manchego}, at: cheese_stall, portion: quarter, price: 4..5}

facts:
  - to_buy(sam, tomatoes)
  - to_buy(sam, sardines)
  - to_buy(sam, manchego)
  - to_buy(pilar, oranges)
  - to_buy(pilar, sardines)
  - to_buy(manolo, sardines)
  - to_buy(manolo, manchego)
  - to_buy(marta, oranges)
  - to_buy(marta, manchego)

player:
  is: sam
  briefing:
    en: You have 15 euros and a shopping list. When you have finished, go home to the block of flats. This is one market, and markets and people in Spain differ.
    es: Tienes 15 euros y una lista de la compra. Cuando termines, vuelve a casa, al bloque de pisos. Este es solo un mercado, y en España hay mercados y personas de todo tipo.
  objectives:
    - wants: bought(sam, tomatoes)
      says: {en: Buy a kilo of tomatoes., es: Compra un kilo de tomates.}
    - wants: bought(sam, sardines) or bought(sam, hake)
      says: {en: "Buy sardines, or else some other fish.", es: "Compra sardinas o, si no hay, otro pescado."}
    - wants: bought(sam, manchego)
      says: {en: Buy a quarter of a kilo of Manchego., es: Compra un cuarto de queso manchego.}
    - wants: sam.has_parsley
      says: {en: Get some parsley. Carmen gives it to customers she likes., es: Consigue perejil. Carmen se lo regala a quien le cae bien.}
  status:
    - {shows: sam.money, says: Euros}
  ends: sam at flats
  styles:
    polite:
      - answer right
      - always ask_for(sam)
      - always want_fruit_for_today(sam)
      - always have_the_fish_gutted(sam)
      - ask_to_taste_the_cheese(sam)
      - always pick_the_mature_cheese(sam)
      - always greet(sam)
      - always ask_who_is_last(sam)
      - always pick_up(sam)
      - always pay_up(sam)
      - always wait when has_business(sam) and (must_wait(sam) or sam.order is not nothing)
      - ask_the_price(sam, tomatoes)
      - ask_if_ripe(sam)
      - ask_if_any_left(sam)
      - always order_at_the_stall(sam)
      - go(sam, fruit_stall)
      - go(sam, fish_stall)
      - go(sam, cheese_stall)
      - go(sam, flats)
    rude:
      - answer wrong
      - always demand(sam)
      - always pay_up(sam)
      - always wait when sam.order is not nothing
      - ask_the_price(sam, tomatoes)
      - squeeze(sam)
      - ask_if_any_left(sam)
      - always order_at_the_stall(sam)
      - go(sam, fruit_stall)
      - go(sam, fish_stall)
      - go(sam, cheese_stall)
      - go(sam, flats)
    passive:
      - go(sam, fruit_stall)
      - go(sam, flats) when time > 10:03
