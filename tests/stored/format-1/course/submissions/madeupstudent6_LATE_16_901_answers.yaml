and: {weights: [1, 1], bias: -1.5}
lgg:
  lgg: f(X, X)
  substitution: X/{a, b}
