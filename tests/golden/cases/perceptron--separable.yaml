criteria: [proof, least]
problems:
  example:
    given: 'formula: (A and B) or (not A and C)'
    answers:
    - "{conflict: ['000', '001', '010', '101', '110']}"
    - '{conflict: [010, 1]}'
    - '{}'
  lecture-nor:
    given: '{table: 1000, inputs: [x1, x2]}'
    answers:
    - '{weights: [2, 2], bias: -1}'
    - '{bias: 1}'
    - '{weights: []}'
    - '{weights: [2, 1]}'
  separable:
    given: '{formula: A or not B}'
    answers:
    - '{weights: [1, -1], bias: -0.5}'
    - "{conflict: ['00', '01']}"
    - '{weights: [1, -1], bias: -1}'
    - '{weights: [2, -2], bias: -3}'
    - '{weights: [2, -2], bias: 2}'
    - '{weights: [1, -2], bias: 1}'
    - '{weights: [2, -2], threshold: 1}'
  conjunction:
    given: '{formula: A and B and not C}'
    answers:
    - '{weights: [1, 1, -1], bias: -2.5}'
    - '{weights: [1, 1, -1], bias: 0.5}'
  variant-1:
    generate: '{}'
  variant-2:
    generate: '{}'
  variant-3:
    generate: '{}'
  other-settings:
    generate: '{target: table}'
