criteria: [table]
problems:
  example:
    given: |
      f: w^4/4 - w^2 + w/2
      start: {w: 2.2}
      rate: 0.05
      steps: 4
      decimals: 3
    answers:
    - |
      table: |
        step w
        1 2.537
    - |
      table: |
        step w
        1 1.863
        2 1.525
        3 1.475
        4 1.437
    - |
      table: |
        step w
        1 2.2
        2 2.2
        3 2.2
        4 2.2
  two-variables:
    given: '{f: x^2 + x y + y^2, start: {x: 4, y: 8}, rate: 1/8, steps: 2}'
    answers:
    - |
      table: |
        step x y
        1 2 5.75
        2 0.78125 4.0625
    - |
      table: |
        step x y
        1 0 0
        2 0 0
  variant-1:
    generate: '{}'
