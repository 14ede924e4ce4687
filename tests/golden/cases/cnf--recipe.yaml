criteria: [hidden, output]
problems:
  example:
    given: 'at_zero: positive'
    answers:
    - '{positive: 1, negated: -1, hidden_bias: -1/2, output_weight: 1, output_bias: 1/2 - c}'
    - '{positive: 1, negated: -1, hidden_bias: k - 1/2, output_weight: 1, output_bias: -1/2}'
    - '{positive: -1, negated: 1, hidden_bias: 1/2 - k, output_weight: 1, output_bias: 1/2 - c}'
    - '{positive: -1, negated: 1, hidden_bias: 1/2 - k, output_weight: -1, output_bias: c - 1/2}'
    - '{positive: 1, negated: -1, hidden_bias: k - 1/2, output_weight: -1, output_bias: c - 1/2}'
    - '{positive: -1, negated: 1, hidden_bias: k - 1/2, output_weight: -1, output_bias: 1/2 - c}'
    - '{positive: 1, negated: -1, hidden_bias: k - 1/2, output_weight: 1, output_bias: 1 - c}'
    - '{positive: 1, negated: -1, hidden_bias: k - 1, output_weight: 1, output_bias: 1/2 - c}'
    - '{positive: -1, negated: -1, hidden_bias: k - 1/2, output_weight: 1, output_bias: 1/2 - c}'
  tutorial-q2c:
    given: '{}'
    answers:
    - '{negated: -1, hidden_bias: k - 1/2, output_weight: 1, output_bias: 1/2 - x1}'
  dnf:
    given: 'form: dnf'
    answers:
    - '{positive: -1, negated: 1, hidden_bias: p - 1/2, output_weight: -1, output_bias: c - 1/2}'
    - '{positive: 1, negated: -1, hidden_bias: -p, output_weight: 1, output_bias: -1}'
    - '{positive: 1, negated: -1, hidden_bias: 1/2 - p - k, output_weight: 1, output_bias: -1/2}'
    - '{positive: 1, negated: -1, hidden_bias: 1/2 - k, output_weight: 1, output_bias: -1/2}'
    - '{positive: 1, negated: -1, hidden_bias: k - 1/2, output_weight: 1, output_bias: 1/2 - c}'
    - '{positive: 1, negated: -1, hidden_bias: p - 1/2, output_weight: 1, output_bias: 1/2}'
    - '{positive: 1, negated: -1, hidden_bias: 1/2 - p, output_weight: -1, output_bias: c - 1/2}'
    - '{positive: 1, negated: 1, hidden_bias: 1/2 - p, output_weight: 1, output_bias: -1/2}'
    - '{positive: -1, negated: 1, hidden_bias: p + 1/2, output_weight: -1, output_bias: c - 1/2}'
    - '{positive: 1, negated: -1, hidden_bias: -1/2, output_weight: 1, output_bias: -1/2}'
