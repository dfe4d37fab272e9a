use: [rules.kb]
for: 3h
places: {hall: , barracks: , bedroom: }
things:
  schemer: {is: Folk, at: hall, villain: yes}
  general: {is: Folk, at: hall, lord: yes}
  captain: {is: Folk, at: barracks, rank: yes}
  hanky: {is: Hanky, at: bedroom}
