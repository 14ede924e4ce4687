id: mlp
title: Multilayer networks
exercises:
  - id: q1
    title: XOR with two relu units
    kind: mlp/forward
    points: 2
    prompt: No single unit computes $x_1 \oplus x_2$. Check that this network does.
    given:
      inputs: [x1, x2]
      net:
        units:
          h1: {weights: {x1: 2, x2: 2}, bias: 0}
          h2: {weights: {x1: 3, x2: 3}, bias: -3}
          o: {weights: {h1: 1/2, h2: -2/3}, bias: 0, activation: linear}
      activation: relu
      points: [{name: a, x: [0, 0]}, {name: b, x: [0, 1]}, {name: c, x: [1, 0]}, {name: d, x: [1, 1]}]
    tests:
      - name: relu left out, and carried on
        answer:
          table: |
            example h1 h2 o
            a 0 -3 2
            b 2 0 1
            c 2 0 1
            d 4 3 0
        status: partial
        code: missing-activation

  - id: q2
    title: One step of backpropagation
    prompt: Train this network on one example, and check that its output moves towards the target $t = 1$.
    given:
      inputs: [x1, x2]
      activation: sigmoid
      decimals: 4
    parts:
      - id: a
        title: Gradients and update
        kind: mlp/backprop
        points: 6
        given:
          net:
            units:
              h1: {weights: {x1: 0.5, x2: -0.4}, bias: 0.2}
              h2: {weights: {x1: -0.7, x2: 0.3}, bias: 0.6}
              o: {weights: {h1: 0.8, h2: -0.6}, bias: -0.3}
          x: [1.5, 0.5]
          target: [1]
          rate: 0.4
          ask: [outputs, gradients, updated]
        tests:
          - name: no gradient, so no change
            answer:
              gradients:
                h1: {weights: [0, 0], bias: 0}
                h2: {weights: [0, 0], bias: 0}
                o: {weights: [0, 0], bias: 0}
            status: wrong
            code: zero-gradient
      - id: b
        title: The new output
        kind: mlp/forward
        points: 1
        prompt: Repeat the forward pass with your updated weights.
        given:
          net: {from: a.updated}
          points: [{name: a, x: [1.5, 0.5]}]

  - id: q3
    title: Gradient descent
    prompt: Gradient descent follows the slope at the current point, so it may end in a local minimum.
    given:
      decimals: 3
    parts:
      - id: a
        title: One variable
        kind: mlp/descent
        points: 2
        prompt: This function of one weight $w$ has two minima.
        given: {f: w^4/4 - w^2 + w/2, start: {w: 2}, rate: 0.05, steps: 4}
        tests:
          - name: the gradient added
            answer:
              table: |
                step w
                1 2.225
            status: wrong
            code: ascent
      - id: b
        title: Two variables
        kind: mlp/descent
        points: 3
        prompt: With two variables, the gradient is $\nabla f = (\partial f / \partial x, \partial f / \partial y)$.
        given: {f: x^2 + x y + 2 y^2, start: {x: 3, y: -2}, rate: 0.2, steps: 3}
        tests:
          - name: the new x used for y
            answer:
              table: |
                step x y
                1 2.2 -0.84
                2 1.488 -0.466
                3 0.986 -0.29
            status: partial
            code: sequential-update
