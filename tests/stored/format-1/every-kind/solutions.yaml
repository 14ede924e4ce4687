sheet: kinds
student: s1
variant: v11a3624d93
cnf-network:
  units:
    h1: {weights: {A: 1, B: 1}, bias: -0.5}
    h2: {weights: {B: -1, C: 1, D: -1}, bias: 1.5}
    y: {weights: {h1: 1, h2: 1}, bias: -1.5}
  output: y
cnf-convert:
  formula: (not P or Q) and (not P or not R)
cnf-recipe:
  positive: 1
  negated: -1
  hidden_bias: k - 1/2
  output_weight: 1
  output_bias: 1/2 - c
lgg-terms:
  lgg: route(X, [X, Y | Z], 2 + W)
  substitution: X/{rome, oslo}, Y/{pisa, bern}, Z/{[], [pisa]}, W/{1, 3}
lgg-clauses:
  lgg: hunts(X) :- eats(X, vole)
lgg-subsumes:
  subsumes: 'yes'
  substitution: X/ely, Y/rye, Z/hull
lgg-reduce:
  clause: hub(X) :- road(X, Y), road(Y, X), port(Y)
lgg-relative:
  lgg: hunts(X, Y) :- bigger(X, Y), fierce(X)
mcp-gate:
  excite: [x1, x2]
  inhibit: [x3]
  threshold: 1
mcp-net:
  units:
    h1: {excite: [x2], inhibit: [x1], threshold: 1}
    h2: {excite: [x1], inhibit: [x2], threshold: 1}
    y: {excite: [h1, h2], threshold: 1}
  output: y
mcp-unweight:
  excite: {x1: 6, x2: 4, x3: 3}
  threshold: 9
mcp-analyse:
  formula: x1
mcp-automaton:
  units:
    begin: {excite: [], threshold: 1}
    none_a: {excite: [a, begin, none_b, one_b], threshold: 2}
    none_b: {excite: [b, begin, none_b, one_b], threshold: 2}
    one_a: {excite: [a, none_a], threshold: 2}
    one_b: {excite: [b, none_a], threshold: 2}
    two_a: {excite: [a, one_a, two_a, two_b], threshold: 2}
    two_b: {excite: [b, one_a, two_a, two_b], threshold: 2}
    y: {excite: [one_a, two_a, two_b], threshold: 1}
  output: y
  initially: [begin]
  delay: 1
perceptron-weights:
  weights: [-1, 1]
  bias: 0
perceptron-separable:
  conflict: ['001', '010', 101, 110]
perceptron-inequalities:
  inequalities: [0 < theta, w2 < theta, w1 >= theta, w1 + w2 < theta]
perceptron-line:
  fires_when: x2 <= 1.5 x1 - 0.5
perceptron-polynomial:
  g: -2 x1 - 2 x2 + 4 x1 x2 + 1
perceptron-recipe:
  weight: -1
  bias: n - 0.5
perceptron-net:
  units:
    h1: {weights: {x1: -1, x2: 1}, bias: -0.5}
    h2: {weights: {x1: 1, x2: -1}, bias: -0.5}
    y: {weights: {h1: 1, h2: 1}, bias: -0.5}
  output: y
perceptron-trace:
  table: |
    example  sum  output  action    w0  w1  w2
    a        -1   -1      add       1   2   1
    b        4    1       subtract  0   0   2
    c        0    1       none      0   0   2
    a        4    1       none      0   0   2
    b        -2   -1      none      0   0   2
    c        0    1       none      0   0   2
  final: {w0: 0, w1: 0, w2: 2}
perceptron-region:
  units:
    h1: {weights: {x1: -1, x2: 4}, threshold: 3}
    h2: {weights: {x1: -2, x2: -3}, threshold: -16}
    h3: {weights: {x1: 3, x2: -1}, threshold: 2}
    y: {weights: {h1: 1, h2: 1, h3: 1}, threshold: 2.5}
  output: y
manual: No line has 01 and 10 on one side, and 00 and 11 on the other.
term-substitution:
  lgg: f(X, X)
  substitution: X/{a, b}
clause-substitution:
  lgg: p(X) :- q(X)
  substitution: X/{a, b}
generated:
  weights: [1, -1]
  bias: -1
