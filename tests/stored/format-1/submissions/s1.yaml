sheet: stored
student: s1
variant: v8c6493902c
cnf-network:
  units:
    h1: {weights: {B: -1, D: 1}, bias: 0.5}
    h2: {weights: {C: 1, D: 1, E: -1}, bias: 0.5}
    h3: {weights: {A: -1, C: 1, E: 1}, bias: 0.5}
    y: {weights: {h1: 1, h2: 1, h3: 1}, bias: -2.5}
  output: y
cnf-convert:
  formula: (not A or B or C) and (not A or not B or not C) and (not A or D)
lgg-terms:
  lgg: k(X, h(g(Y, Y)), g([Z, o], i))
lgg-clauses:
  lgg: s(X) :- q(X, b), p(Y, b), r(W, b)
lgg-subsumes:
  subsumes: 'yes'
  substitution: X/m, Y/i, Z/d
lgg-reduce:
  clause: p(X, Y) :- t(Y, W), r(W, Y), s(Y, W)
lgg-relative:
  lgg: trusts(X, Y) :- follows(X, Y), wise(X), young(X)
mcp-gate:
  excite: [x2, x3, x4]
  inhibit: [x1]
  threshold: 1
mcp-net:
  units:
    h1: {excite: [x1, x2, x3], threshold: 3}
    h2: {excite: [x2], inhibit: [x1, x3], threshold: 1}
    h3: {excite: [x4], inhibit: [x2], threshold: 1}
    y: {excite: [h1, h2, h3], threshold: 1}
  output: y
mcp-unweight:
  excite: {x1: 4, x2: 8, x3: 6, x4: 5}
  threshold: 14
mcp-analyse:
  formula: (not x1 and x2) or (not x2 and x3)
mcp-automaton:
  units:
    begin: {excite: [], threshold: 1}
    q0_a: {excite: [a, begin], threshold: 2}
    q0_b: {excite: [b, begin], threshold: 2}
    q2_a: {excite: [a, q0_a, q2_a, q2_b], threshold: 2}
    q2_b: {excite: [b, q0_a, q2_a, q2_b], threshold: 2}
    q1_a: {excite: [a, q0_b, q1_a, q1_b], threshold: 2}
    q1_b: {excite: [b, q0_b, q1_a, q1_b], threshold: 2}
    y: {excite: [q0_b, q1_a, q1_b], threshold: 1}
  output: y
  initially: [begin]
  delay: 1
perceptron-weights:
  weights: [1, -1]
  bias: -1
perceptron-separable:
  weights: [2, 2]
  bias: -5
perceptron-inequalities:
  inequalities:
  - 4 w1 + 2 w2 < theta
  - -4 w1 + 4 w2 >= theta
  - -w1 - w2 >= theta
  - 3 w1 - 4 w2 >= theta
  - 3 w1 - w2 < theta
perceptron-line:
  fires_when: x2 >= 2 x1 + 7/3
perceptron-polynomial:
  g: x1 + 3 x2 - x1^2 - 4 x1 x2 + 3
perceptron-net:
  units:
    h1: {weights: {x1: 1, x2: -1, x3: -1}, bias: -0.5}
    h2: {weights: {x1: -1, x3: 1, x4: 1}, bias: -1.5}
    h3: {weights: {x2: 1, x4: 1}, bias: -1.5}
    y: {weights: {h1: 1, h2: 1, h3: 1}, bias: -0.5}
  output: y
perceptron-trace:
  table: |
    example  sum  output  action    w0  w1  w2
    a        -2   -1      add       2   1   4
    b        11   1       subtract  1   4   1
    c        3    1       subtract  0   3   3
    d        -3   -1      none      0   3   3
    a        12   1       none      0   3   3
    b        0    1       subtract  -1  6   0
    c        5    1       subtract  -2  5   2
    d        -13  -1      none      -2  5   2
    a        15   1       none      -2  5   2
    b        -11  -1      none      -2  5   2
    c        -1   -1      none      -2  5   2
    d        -13  -1      none      -2  5   2
perceptron-region:
  units:
    h1: {weights: {x1: -9, x2: 10}, threshold: 5}
    h2: {weights: {x2: -1}, threshold: -5}
    h3: {weights: {x1: 5, x2: -1}, threshold: -25}
    h4: {weights: {x1: 1}, threshold: -5}
    y: {weights: {h1: 1, h2: 1, h3: 1, h4: 1}, threshold: 3.5}
  output: y
why: The sheet has no model answer. A person marks this.
