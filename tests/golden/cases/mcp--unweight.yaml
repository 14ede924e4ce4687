criteria: [answer]
problems:
  example:
    given: |-
      weights: [1/2, 1/3, 1/4]
      threshold: 3/4
    answers:
    - '{excite: {x1: 6, x2: 4}, threshold: 9}'
    - '{excite: {x1: 6, x2: 4, x3: 3}, threshold: 1}'
    - '{inhibit: {x3: 3}, bias: 9}'
    - '{}'
  lecture-unweight:
    given: '{weights: [0.2, 0.4, 0.3], threshold: 0.7}'
    answers:
    - '{excite: {x2: -4, x3: 3}}'
    - '{excite: {x2: 4, x3: 3}, threshold: 7}'
  variant-1:
    generate: '{}'
  variant-2:
    generate: '{}'
  variant-3:
    generate: '{}'
  other-settings:
    generate: '{inputs: 3}'
