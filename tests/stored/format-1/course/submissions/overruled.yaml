and:
  weights: [-1, -1]  # a guess
  bias: -1
lgg: {lgg: nothing}
