criteria: [system, strictness]
problems:
  example:
    given: 'formula: x1 and not x2'
    answers:
    - '{inequalities: [0 > theta, w2 > theta, w1 <= theta, w1 + w2 > theta]}'
    - '{inequalities: [0 >= theta, w2 >= theta, w1 < theta, w1 + w2 >= theta]}'
    - '{inequalities: [theta < 0, w2 + theta < 0, w1 + theta >= 0, w1 + w2 + theta < 0]}'
    - '{inequalities: [0 < theta, w1 >= theta, w1 + w2 <= theta]}'
    - '{inequalities: [0 < x1, w2 < theta, w1 >= theta, w1 + w2 < theta]}'
    - '{inequalities: [0 < theta, w1 >= theta, w1 + w2 < theta]}'
    - '{}'
  lecture-nand-system:
    given: '{formula: x1 nand x2}'
  variant-1:
    generate: '{}'
  variant-2:
    generate: '{}'
  variant-3:
    generate: '{}'
  other-settings:
    generate: '{target: table}'
