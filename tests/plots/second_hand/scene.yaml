use: [rules.kb]
for: 3h
places: {yard: , office: }
things:
  captive: {is: Folk, at: yard}
  butler: {is: Folk, at: yard, role: steward}
  jailer: {is: Folk, at: office, role: warden}
  gate: {is: Gate, at: yard}
