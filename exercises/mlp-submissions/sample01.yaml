# A made-up submission, by no real student: everything right, continued with rounded values.
sheet: mlp
student: sample01

q1:
  table: |
    example  h1  h2  o
    a        0   0   0
    b        2   0   1
    c        2   0   1
    d        4   3   0

q2a:
  outputs: {h1: 0.6792, h2: 0.4256, o: 0.4970}
  gradients:
    o: {weights: {h1: -0.0854, h2: -0.0535}, bias: -0.1257}
    h1: {weights: {x1: -0.0328, x2: -0.0109}, bias: -0.0219}
    h2: {weights: {x1: 0.0276, x2: 0.0092}, bias: 0.0184}
  updated:
    o: {weights: {h1: 0.8342, h2: -0.5786}, bias: -0.2497}
    h1: {weights: {x1: 0.5131, x2: -0.3956}, bias: 0.2088}
    h2: {weights: {x1: -0.7110, x2: 0.2963}, bias: 0.5926}

q2b:
  table: |
    example  h1      h2      o
    a        0.6858  0.4193  0.5199

q3a:
  table: |
    step  w
    1     1.775
    2     1.648
    3     1.564
    4     1.504

q3b:
  table: |
    step  x     y
    1     2.2   -1
    2     1.52  -0.64
    3     1.04  -0.432
