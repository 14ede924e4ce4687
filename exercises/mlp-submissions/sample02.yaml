# A made-up submission, by no real student: single mistakes, each of which costs once.
sheet: mlp
student: sample02

q1:
  table: |
    example  h1  h2  o
    a        0   -3  2
    b        2   0   1
    c        2   0   1
    d        4   3   0

q2a:
  outputs: {h1: 0.7329, h2: 0.4256, o: 0.5077}
  gradients:
    o: {weights: {h1: -0.0901, h2: -0.0523}, bias: -0.1230}
    h1: {weights: {x1: -0.0290, x2: -0.0097}, bias: -0.0193}
    h2: {weights: {x1: 0.0270, x2: 0.0090}, bias: 0.0180}
  updated:
    o: {weights: {h1: 0.8360, h2: -0.5791}, bias: -0.2508}
    h1: {weights: {x1: 0.5116, x2: -0.3961}, bias: 0.2077}
    h2: {weights: {x1: -0.7108, x2: 0.2964}, bias: 0.5928}

q2b:
  table: |
    example  h1      h2      o
    a        0.6850  0.4194  0.5197

q3a:
  table: |
    step  w
    1     1.775
    2     1.748
    3     1.631
    4     1.552

q3b:
  table: |
    step  x     y
    1     2.2   -1
    2     1.52  -0.64
    3     1.04  -0.332
