# A made-up submission, by no real student: a point on the line, and one variable for two pairs.
sheet: tutorial
student: sample04

q1a:
  weights: [2, 3]
  bias: -4

q1b:
  table: |
    example  Prediction  Rounded  action    w0    w1  w2
    a        0.5         1        subtract  -2.5  0   -1
    b        -2.5        -1       none      -2.5  0   -1
    c        -3.5        -1       add       -0.5  2   1
    a        0.5         1        subtract  -2.5  2   -1
    b        1.5         1        subtract  -4.5  -2  -1
    c        -7.5        -1       add       -2.5  0   1
    a        -1.5        -1       none      -2.5  0   1
    b        -2.5        -1       none      -2.5  0   1
    c        -1.5        -1       add       -0.5  2   3
    a        2.5         1        subtract  -2.5  2   1
    b        1.5         1        subtract  -4.5  -2  1
    c        -5.5        -1       add       -2.5  0   3
    a        0.5         1        subtract  -4.5  0   1
    b        -4.5        -1       none      -4.5  0   1
    c        -3.5        -1       add       -2.5  2   3
    a        0.5         1        subtract  -4.5  2   1
    b        -0.5        -1       none      -4.5  2   1
    c        -1.5        -1       add       -2.5  4   3
    a        0.5         1        subtract  -4.5  4   1
    b        3.5         1        subtract  -6.5  0   1
    c        -5.5        -1       add       -4.5  2   3
    a        -1.5        -1       none      -4.5  2   3
    b        -0.5        -1       none      -4.5  2   3
    c        0.5         1        none      -4.5  2   3

q2a:
  weight: 1
  bias: -1/2

q2b:
  weight: 1
  bias: 1/2 - n

q2c:
  positive: 1
  negated: -1
  hidden_bias: k - 1/2
  output_weight: 1
  output_bias: 1/2 - c

q2c-example:
  units:
    h1: {weights: {A: 1, B: 1}, bias: -0.5}
    h2: {weights: {B: -1, C: 1, D: -1}, bias: 1.5}
    h3: {weights: {D: 1, E: -1}, bias: 0.5}
    y: {weights: {h1: 1, h2: 1, h3: 1}, bias: -2.5}

q3a:
  lgg: f(g(a, X), [1, 2, [3, 4 | Y] | Y], 1 + Z)
  substitution: X/{b, h(x, y)}, Y/{[], [5]}, Z/{2*6, 6}

q3b:
  lgg: q(f(X)) :- p(X, Y), r(Y, Z), r(V, Z), r(Y, U), r(V, U).
  substitution: X/{a, x}, Y/{b, y}, Z/{c, z}, V/{b, w}, U/{e, z}

q3b-reduced:
  lgg: q(f(X)) :- p(X, Y), r(Y, Z).
