# Parts, mathematics, a picture and generated problems. docs/parts.md explains the keys.
id: training
title: Training one unit
macros: {R: '\mathbb{R}', w: '\mathbf{w}', x: '\mathbf{x}'}
exercises:
  - id: q1
    title: A perceptron for four points
    prompt: All parts use the same points $\x_i \in \R^2$.
    shared: [examples]
    parts:
      - {id: a, title: By eye, kind: perceptron/weights, points: 2, generate: {examples: 4, largest: 3}}
      - id: b
        title: By the learning rule
        kind: perceptron/trace
        points: 4
        generate: {}
        given: {update: sign, ask: [table, final]}
      - id: c
        title: The line that was learned
        kind: perceptron/line
        given: {unit: {from: b.final}}
      - id: d
        title: Two lines
        kind: manual
        points: 3
        prompt: Why may your lines in q1a and q1c differ?
        given:
          solution: |
            Many lines separate the points. The rule stops at the first one that it reaches, which depends on
            the start $\w$ and on the order of the examples.
        rubric:
          Many lines separate the points: 1
          The result depends on the start and the order: 2

  - id: q2
    title: One step of gradient descent
    prompt: |
      This unit has one input, and no bias or activation function.

      ![The input x goes to a unit through the weight w. The output is y = w x.](figures/linear-unit.svg)

      For the target $t$, its loss is
      $$L(w) = \frac{1}{2} (w x - t)^2.$$
    parts:
      - id: a
        title: The gradient $\partial L / \partial w$
        kind: basic/expression
        points: 2
        given:
          variables: [w, x, t]
          derivative: {of: (w x - t)^2 / 2, by: w}
      - id: b
        title: Its value
        kind: basic/number
        prompt: Evaluate the gradient $g$ at $w = 2$, for $x = 3$ and $t = 4$.
        given:
          expected: (2 * 3 - 4) * 3
          mistakes:
            - {value: 2 * 3 - 4, feedback: By the chain rule there is also a factor $x$.}
      - id: c
        title: The new weight
        kind: basic/number
        prompt: Take one step from $w = 2$ with your gradient $g$, at the learning rate $\eta = 0.1$.
        given:
          variables: {g: {from: b}}
          expected: 2 - 0.1 g
        tests:
          - {name: one mistake costs once, from: {b: 2}, answer: 1.8, status: correct, code: from-own-answer}
          - {name: a gradient of 0 is not used, from: {b: 0}, answer: 2, status: wrong}

  - id: q3
    title: Convergence
    kind: basic/choice
    prompt: When is the perceptron rule certain to stop?
    generate: {}
    given:
      options:
        - When the classes are linearly separable
        - When $\eta < 1$
        - When it starts from $\w = \mathbf{0}$
        - Always
      expected: a
      feedback: {b: Scaling every update cannot make a separating line exist.}
