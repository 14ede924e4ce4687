# The problems follow the week 9 tutorial of UNSW's COMP3411. The wording and the points are ours.
id: tutorial
title: Neural nets and ILP
feedback: hint
exercises:
  - id: q1
    title: A perceptron for three points
    prompt: Both parts use the same points $\mathbf{x} = (x_1, x_2)$.
    given:
      examples:
        - {name: a, x: [0, 1], class: -1}
        - {name: b, x: [2, 0], class: -1}
        - {name: c, x: [1, 1], class: 1}
    parts:
      - id: a
        title: By eye
        kind: perceptron/weights
        points: 2
        prompt: Choose a line $w_0 + w_1 x_1 + w_2 x_2 = 0$ that has *c* on one side and *a* and *b* on the other.
        tests:
          - {name: any separating line will do, answer: {weights: [1, 3], threshold: 3.5}, status: correct}
          - {name: a on the line, answer: {weights: [1, 3], bias: -3}, status: wrong, witness: {example: a}}

      - id: b
        title: By the learning rule
        kind: perceptron/trace
        points: 6
        prompt: Now let the perceptron find a line by itself.
        given:
          start: {w0: -0.5, w1: 0, w2: 1}
          update: error
          headings: {sum: Prediction, output: Rounded}

  - id: q2
    title: Boolean functions in two layers
    parts:
      - id: a
        title: OR
        kind: perceptron/recipe
        prompt: One perceptron can compute $x_1 \lor \dots \lor x_m$ for every $m$. Say how.
        given: {gate: or, size: m}
        tests:
          - {answer: {weight: 2, threshold: 1}, status: correct}
          - {answer: {weight: 1, bias: 0}, status: wrong, witness: {n: 1}}

      - id: b
        title: AND
        kind: perceptron/recipe
        prompt: Do the same for $x_1 \land \dots \land x_n$.
        given: {gate: and}
        tests:
          - {answer: {weight: 2, bias: 1 - 2n}, status: correct}
          - {name: right up to 99 inputs, answer: {weight: 1, threshold: 0.99 n}, status: wrong, witness: {n: 100}}

      - id: c
        title: Any function
        kind: cnf/recipe
        points: 2
        prompt: Put the two together, to show that two layers are enough for every Boolean function.

      - id: c-example
        title: An example
        kind: cnf/network
        points: 2
        prompt: Try your construction on this formula.
        given:
          formula: (A ∨ B) ∧ (¬B ∨ C ∨ ¬D) ∧ (D ∨ ¬E)

  - id: q3
    title: Least general generalisation
    parts:
      - id: a
        title: Of two terms
        kind: lgg/terms
        points: 2
        prompt: Remember that a list is built from pairs, so `[1, 2]` is `[1 | [2 | []]]`.
        given:
          terms:
            - f(g(a, b), [1, 2, [3, 4], 5], 1 + 2 * 6)
            - f(g(a, h(x, y)), [1, 2, [3, 4, 5]], 1 + 6)
          ask: [lgg, substitution]
        tests:
          - name: one variable for two different tails
            answer:
              lgg: f(g(a, P), [1, 2, [3, 4 | T] | T], 1 + Q)
            status: wrong
            code: not-a-generalisation

      - id: b
        title: Of two clauses
        kind: lgg/clauses
        points: 2
        prompt: Pair every literal of one clause with every matching literal of the other.
        given:
          clauses: &clauses
            - q(f(a)) :- p(a, b), r(b, c), r(b, e).
            - q(f(x)) :- p(x, y), r(y, z), r(w, z).
          ask: [lgg, substitution]

      - id: b-reduced
        title: Without redundant literals
        kind: lgg/clauses
        points: 2
        prompt: Some of those literals add nothing. Leave them out.
        given: {clauses: *clauses, form: reduced}
