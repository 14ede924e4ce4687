# The constructions follow the first Computational Intelligence lecture of TU Dortmund (2009/10).
# The wording and the points are ours.
id: lecture
title: McCulloch-Pitts nets and perceptrons
exercises:
  - id: gates
    title: The three basic gates
    prompt: Each of these needs only one McCulloch-Pitts unit.
    parts:
      - id: a
        full_id: or
        title: OR
        kind: mcp/gate
        prompt: One active input should be enough here.
        given: {formula: x1 or x2 or x3}

      - id: b
        full_id: and
        title: AND
        kind: mcp/gate
        prompt: Now every input is needed.
        given: {formula: x1 and x2 and x3}

      - id: c
        full_id: not
        title: NOT
        kind: mcp/gate
        prompt: A unit that is on until something turns it off.
        given: {formula: not x1}

  - id: two-layers
    title: Two layers
    kind: mcp/net
    points: 3
    prompt: Every function $f \colon \{0, 1\}^n \to \{0, 1\}$ has a net of two layers. Build the one for this function.
    given:
      formula: x1 and x2 and not x3 or not x1 and not x2 and not x3 or x1 and not x4
      inverted_inputs: true
      layers: 2

  - id: unweight
    title: From weights to copies
    kind: mcp/unweight
    points: 2
    prompt: Weights $w_i \in \mathbb{Q}^+$ add no power to a unit. Show it for this one.
    given: {weights: [0.2, 0.4, 0.3], threshold: 0.7}

  - id: analyse
    title: From a net to its function
    kind: mcp/analyse
    prompt: Work in the other direction, from a net to its function.
    given:
      inputs: [x1, x2]
      net:
        units:
          p: {excite: [x1], inhibit: [x2], threshold: 1}
          q: {excite: [x2], inhibit: [x1], threshold: 1}
          y: {excite: [p, q], threshold: 1}

  - id: automaton
    title: A net with memory
    kind: mcp/automaton
    points: 3
    prompt: With cycles a net can remember. This one must know whether it has seen an odd number of `a`.
    given:
      alphabet: [a, b]
      start: even
      accept: [odd]
      next: {even: {a: odd, b: even}, odd: {a: even, b: odd}}

  - id: line
    title: The separating line
    kind: perceptron/line
    prompt: A perceptron cuts the plane along $w_1 x_1 + w_2 x_2 = \theta$. Mind the sign when you divide.
    given: {unit: {weights: [0.9, -0.8], threshold: 0.6}}
    tests:
      - {answer: {fires_when: x2 <= 1.125 x1 - 0.75}, status: correct}
      - {answer: {fires_when: x2 >= 1.125 x1 - 0.75}, status: wrong}

  - id: synthesis
    title: A perceptron for NAND
    given: {formula: x1 nand x2}
    parts:
      - id: a
        full_id: nand-system
        title: The inequalities
        kind: perceptron/inequalities
        points: 2
        prompt: Each row of the truth table asks something of $w_1$, $w_2$ and $\theta$.

      - id: b
        full_id: nand
        title: The weights
        kind: perceptron/weights
        prompt: Solve the system that you have just written.

  - id: separability
    title: Linear separability
    prompt: Not every function has a perceptron.
    parts:
      - id: a
        full_id: nor
        title: NOR
        kind: perceptron/separable
        prompt: Does this one?
        given: {table: 1000, inputs: [x1, x2]}

      - id: b
        full_id: xor
        title: XOR
        kind: perceptron/separable
        points: 2
        prompt: And this one?
        given: {formula: x1 xor x2}

  - id: extensions
    title: Beyond one line
    given: {formula: x1 xor x2}
    parts:
      - id: a
        full_id: xor-net
        title: A second layer
        kind: perceptron/net
        points: 2
        prompt: A second layer can combine several lines.
        given: {layers: 2, shortcuts: false}

      - id: b
        full_id: xor-curve
        title: A curved boundary
        kind: perceptron/polynomial
        points: 2
        prompt: A single unit can do more if its boundary $g(x_1, x_2) = 0$ may bend.

  - id: learning
    title: Learning
    kind: perceptron/trace
    points: 4
    prompt: Train a perceptron, choosing a misclassified example yourself at each step.
    given:
      examples:
        - {name: p1, x: [1, 1], class: 1}
        - {name: p2, x: [1, -1], class: 1}
        - {name: p3, x: [0, -1], class: 1}
        - {name: n1, x: [-1, -1], class: 0}
        - {name: n2, x: [-1, 1], class: 0}
        - {name: n3, x: [0, 1], class: 0}
      start: {w0: 1, w1: -1, w2: 1}
      update: sign
      at_zero: negative
      order: any
      rows: updates

  - id: regions
    title: Regions of $\mathbb{R}^2$
    parts:
      - id: a
        full_id: convex
        title: Convex
        kind: perceptron/region
        points: 2
        prompt: A convex region is an intersection of half-planes.
        given: {polygons: [[[0, 0], [4, 0], [0, 3]]], layers: 2}

      - id: b
        full_id: not-convex
        title: Not convex
        kind: perceptron/region
        points: 3
        prompt: Any other region with straight edges is a union of convex ones.
        given: {polygons: [[[0, 0], [2, 0], [2, 1], [1, 1], [1, 2], [0, 2]]], layers: 3}

  - id: to-cnf
    title: A normal form
    kind: cnf/convert
    prompt: The two-layer constructions start from a normal form. Find one.
    given: {formula: A -> (B and not C)}
