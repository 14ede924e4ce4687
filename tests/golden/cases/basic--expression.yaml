criteria: [answer]
problems:
  exponent:
    given: '{variables: [d], expected: d 2^d}'
    answers: [2 d 2^(d-1), 2^d, d 2^(d+1), 9^9^9^9, n 2^n]
  cross-entropy:
    given: '{variables: [w, x, c, y], definitions: {h: sigmoid(w x + c)}, derivative: {of: -(y ln(h) + (1 - y) ln(1 - h)), by: w}}'
    answers: [x (h - y), x (y - h), h - y]
  rational:
    given: '{variables: [z], derivative: {of: -80 ln(z) - 20 ln(1 - z), by: z}, domain: {z: [0.01, 0.99]}}'
    answers: [(100 z - 80) / (z (1 - z)), -80/z - 20/(1 - z), 1/(z - z)]
  allowed:
    given: '{variables: [x], definitions: {s: sigmoid(x)}, derivative: {of: s, by: x}, allowed: [s]}'
    answers: [s - s^2, sigmoid(x) sigmoid(-x)]
  piecewise:
    given: '{variables: [y, t], expected: "max(0, 1 - t y)"}'
    answers: [relu(1 - y t), 1 - t y]
  logarithm:
    given: '{variables: [p, q], expected: ln(p q)}'
    answers: [ln(p) + ln(q), ln(abs(p)) + ln(abs(q))]
