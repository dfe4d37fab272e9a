use: [rules.kb]
for: 3h
places: {ruins: , camp: }
things:
  digger: {is: Folk, at: ruins, hero: yes}
  rival: {is: Folk, at: camp, greedy: yes}
  casket: {is: Casket, at: ruins, known_to: [digger]}
facts: [cursed(casket)]
