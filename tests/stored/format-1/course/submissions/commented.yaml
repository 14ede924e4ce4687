and: {weights: [-1, -1], bias: -1}
lgg:
  lgg: f(X, X)
