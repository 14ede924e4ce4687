# A made-up submission, by no real student: the usual misconceptions.
sheet: mlp
student: sample03

q1:
  table: |
    example  h1  h2  o
    a        0   0   0
    b        2   3   -1
    c        2   3   -1
    d        4   6   -2

q2a:
  outputs: {h1: 0.6792, h2: 0.4256, o: 0.4970}
  gradients:
    o: {weights: {h1: -0.3416, h2: -0.2141}, bias: -0.5030}
    h1: {weights: {x1: -0.6036, x2: -0.2012}, bias: -0.4024}
    h2: {weights: {x1: 0.4527, x2: 0.1509}, bias: 0.3018}
  updated:
    o: {weights: {h1: 0.9366, h2: -0.5144}, bias: -0.0988}
    h1: {weights: {x1: 0.7414, x2: -0.3195}, bias: 0.3610}
    h2: {weights: {x1: -0.8811, x2: 0.2396}, bias: 0.4793}

q2b:
  table: |
    example  h1      h2      o
    a        0.7881  0.3268  0.6157

q3a:
  table: |
    step  w
    1     2.225
    2     2.578
    3     3.202
    4     4.548

q3b:
  table: |
    step  x      y
    1     2.2    -0.84
    2     1.488  -0.466
    3     0.986  -0.29
