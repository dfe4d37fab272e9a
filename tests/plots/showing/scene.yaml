use: [rules.kb]
for: 3h
places: {street: , office: , lodge: }
things:
  agent: {is: Folk, at: street, spy: yes}
  sentry: {is: Folk, at: lodge, guard: yes}
  badge: {is: Badge, at: office}
  gate: {is: Gate, at: lodge}
