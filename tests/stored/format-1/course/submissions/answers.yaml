and: {weights: [1, 1], bias: -1.5}
