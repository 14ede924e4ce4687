criteria: [answer]
problems:
  example:
    given: |-
      examples:
        - {name: a, x: [0, 2], class: 1}
        - {name: b, x: [1, 0], class: -1}
        - {name: c, x: [3, 2], class: -1}
        - {name: d, x: [2, 3], class: 1}
    answers:
    - '{weights: [1, -1], bias: 0}'
    - '{bias: 0}'
    - '{weights: [1, 1]}'
  lecture-nand:
    given: '{formula: x1 nand x2}'
    answers:
    - '{weights: [-2, -2], bias: 1}'
    - '{}'
    - '{weights: [2, 1], bias: 3}'
  tutorial-q1a:
    given: '{examples: [{name: a, x: [0, 1], class: -1}, {name: b, x: [2, 0], class: -1}, {name: c, x: [1, 1], class: 1}]}'
    answers:
    - '{weights: [1, 3], threshold: 3.5}'
    - '{weights: [1, 3], bias: -3}'
    - '{weights: [2, 4], threshold: -5}'
  negations:
    given: '{formula: A or not B}'
    answers:
    - '{weights: [1, -1], bias: -0.5}'
    - '{weights: [1, -1], bias: 0}'
    - '{weights: [1], bias: 0}'
    - '{weights: [1, x], bias: 0}'
    - '{weights: [2, -1], bias: -1}'
  variant-1:
    generate: '{}'
  variant-2:
    generate: '{}'
  variant-3:
    generate: '{}'
  other-settings:
    generate: '{target: table}'
