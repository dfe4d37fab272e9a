use: [rules.kb]
for: 3h
places: {cottage: , market: , camp: }
things:
  pauper: {is: Folk, at: cottage, needy: yes}
  guard: {is: Folk, at: market, armed: yes, lawman: yes}
  merchant: {is: Folk, at: market, trader: yes}
  bandit: {is: Folk, at: camp}
  coin: {is: Coin, at: bandit}
  potion: {is: Medicine, at: merchant}
