criteria: [answer]
problems:
  example:
    given: 'gate: nand'
    answers:
    - '{weight: -1, bias: 0.5}'
    - '{weight: -1, bias: 1.5}'
    - '{weight: -1/(n - 3), bias: n}'
    - '{weight: -1, bias: (n - 0.5) * (n - 3)/(n - 3)}'
    - '{weight: -1/(n - 1), bias: n}'
    - '{bias: x1 - 0.5}'
    - '{}'
    - '{weight: 1}'
  tutorial-q2a:
    given: '{gate: or, size: m}'
    answers:
    - '{weight: 2, threshold: 1}'
    - '{weight: 1, bias: 0}'
    - '{weight: 1, bias: 1}'
    - '{weight: -1, bias: 0.5}'
    - '{weight: 1, threshold: -0.5}'
  tutorial-q2b:
    given: '{gate: and}'
    answers:
    - '{weight: 2, bias: 1 - 2n}'
    - '{weight: 1, threshold: 0.99 n}'
