criteria: [answer]
problems:
  example:
    given: 'formula: (x1 or x2) and not x3'
    answers:
    - '{excite: [x1, x2], inhibit: [x3], threshold: 0}'
    - '{excite: [x1, x2], inhibit: [x3], threshold: 2}'
  lecture-or:
    given: '{formula: x1 or x2 or x3}'
    answers:
    - '{excite: [x2]}'
    - '{}'
  or:
    given: '{formula: x1 or x2}'
    answers:
    - '{excite: [x1, x2], threshold: 2}'
    - '{inhibit: [x1, x2], threshold: 0}'
    - '{excite: [x1, x2], threshold: 0}'
    - '{threshold: -1}'
    - '{inhibit: [], bias: 1}'
    - '{excite: [x1, x2], threshold: 1}'
  variant-1:
    generate: '{}'
  variant-2:
    generate: '{}'
  variant-3:
    generate: '{}'
  other-settings:
    generate: '{inputs: 5}'
