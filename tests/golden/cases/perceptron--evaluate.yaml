criteria: [table]
problems:
  unit:
    given: |-
      unit: {weights: [3, -2], threshold: 2}
      points: [{name: a, x: [2, 1]}, {name: b, x: [-1, 4]}, {name: c, x: [2, 2]}]
    answers:
    - |-
      table: |
        example sum output
        a 4 1
        b -11 0
        c 2 1
    - |-
      table: |
        example sum output
        c 0 0
        a -3 0
    - |-
      table: |
        example sum output
        a 1 1
        b 1 1
        c 1 1
  polynomial:
    given: |-
      g: x1^2 + 2 x1 x2 - 3
      points: [{name: a, x: [2, 1]}, {name: b, x: [-1, 4]}]
      values: [-1, 1]
      columns: [example, output]
  variant:
    generate: '{}'
  quadratic-variant:
    generate: '{degree: 2, points: 4}'
