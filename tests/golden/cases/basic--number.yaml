criteria: [answer]
problems:
  exact:
    given: '{expected: 1 - 2/3}'
    answers: ['2/6', '0.333', '-1/3', '1 - 2/3']
  rounded:
    given: '{variables: {w: 1.5, x: -1}, expected: sigmoid(w x + 1), decimals: 3, mistakes: [{value: sigmoid(w x), feedback: Add the bias.}]}'
    answers: ['0,377', '0.376', '0.38', '0.182']
  matrix:
    given: '{expected: [[1, 2/4], [-1, sqrt(9)]]}'
    answers: ['[[1, -1], [0.5, 3]]', '[[1, 0.5]]']
  mapping:
    given: '{expected: {weights: 8*8*4 + 1, size: [20, 20]}, mistakes: [{value: {weights: 256}, feedback: Count the bias.}]}'
    answers: ['{weights: 256, size: [20, 20]}', '{value: {size: 20 20}}', '{weights: many, size: [20, 20]}']
  variant:
    given: '{expected: w^2 - x, variables: {w: 0, x: 0}}'
    generate: '{variables: {w: {minimum: -3, maximum: 3, step: 0.5}, x: {minimum: 1, maximum: 9}}}'
