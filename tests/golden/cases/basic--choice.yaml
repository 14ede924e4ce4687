criteria: [answer]
problems:
  single:
    given: '{options: [AND, OR, XOR], expected: c, feedback: {a: One line cuts off 11., c: Its classes lie on the diagonals.}}'
    answers: [a, b, (C), '{choice: [c]}', '{choice: [a, c]}', '{choice: d}', XOR]
  per-option:
    given: '{options: [AND, OR, XOR, NAND], expected: [a, b, d], multiple: true, scoring: per_option}'
    answers: ['[a, b]', abd, a and d, '[a, b, c, d]', '{choice: []}', '[a, e]']
  all-or-nothing:
    given: '{options: [AND, OR, XOR, XNOR], expected: [a, b], multiple: true, feedback: {d: It is the negation of XOR.}}'
    answers: ['[a]', '[a, b, c, d]']
  shuffled:
    given: '{options: [AND, OR, XOR, NAND], expected: c, feedback: {a: One line cuts off 11.}}'
    generate: '{}'
    answers: [a, b, c, d]
