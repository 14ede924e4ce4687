criteria: [function, degree]
problems:
  example:
    given: 'formula: x1 <-> x2'
    answers:
    - '{g: -2 x1 - 1 x2 + 4 x1 x2 + 1}'
    - '{}'
  lecture-xor-curve:
    given: '{formula: x1 xor x2}'
    answers:
    - '{g: 2 x1 + 2 x2 - 4 x1 x2 - 2}'
    - '{g: 2 x1 + 2 x2 - 4 x1 x1 - 1}'
  degree:
    given: '{formula: x1 xor x2, degree: 2}'
    answers:
    - '{g: (x1 - x2)^4 - 1/2}'
    - '{g: 1/2 - (x1 - x2)^2}'
  variant-1:
    generate: '{}'
  variant-2:
    generate: '{}'
  variant-3:
    generate: '{}'
  other-settings:
    generate: '{target: table}'
