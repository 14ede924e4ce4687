criteria: [table]
problems:
  example:
    given: |
      inputs: [x1, x2]
      net:
        units:
          h1: {weights: {x1: 2, x2: -1}, bias: 1}
          h2: {weights: {x1: -1, x2: 3}, bias: -2}
          y: {weights: {h1: 0.5, h2: -0.25}, bias: -1, activation: sigmoid}
      activation: relu
      points: [{name: a, x: [1, 2]}, {name: b, x: [2, -1]}]
      decimals: 3
    answers:
    - |
      table: |
        example h1 h2 y
        a 1 3 0.223
        b 6 -7 0.977
    - |
      table: |
        example h1 h2 y
        a 0 5 0.095
        b 6 0 0.881
    - |
      table: |
        example h1 h2 y
        a 0 0 0
        b 0 0 0
    - |
      table: |
        example h1 h2 y
        b 6 0 0.881
  variant-1:
    generate: '{}'
  softmax:
    given: '{activation: tanh, softmax: yes}'
    generate: '{points: 1}'
  step:
    given: 'activation: step'
    generate: '{}'
