id: week
title: Week 1
due: 2026-03-05 17:00 Australia/Sydney
late: {per_day: 10%, max_days: 5}
exercises:
  - {id: and, kind: perceptron/weights, points: 3, given: {formula: A and B}}
  - {id: lgg, kind: lgg/terms, points: 2, given: {terms: ["f(a, a)", "f(b, b)"], ask: [lgg, substitution]}}
  - {id: why, kind: manual, points: 2}
