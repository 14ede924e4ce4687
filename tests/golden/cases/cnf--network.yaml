criteria: [function, limits]
problems:
  example:
    given: 'formula: (A or B) and (not B or C or not D)'
    answers:
    - '{units: {h1: {weights: {A: 1, B: 1}, bias: -0.5}, y: {weights: {h1: 1}, bias: -0.5}}}'
    - '{units: {y: {weights: {h1: 1, h2: 1}, bias: -1.5}, h1: {weights: {A: 1, B: 1}, bias: -0.5}, h2: {weights: {B: -1, C: 1, D: -1}, bias: 1.5}}, output: h2}'
    - '{units: {h1: {weights: {A: 1, B: 1}, bias: -0.5}, h2: {weights: {B: -1, C: 1, D: -1}, bias: -0.5}, y: {weights: {h1: 1, h2: 1}, bias: -1.5}}}'
    - '{units: {h1: {weights: {A: 1, B: 1}, bias: -0.5}, h2: {weights: {B: -1, C: 1, D: -1}, bias: 1.5}, y: {weights: {h1: -1, h2: -1}, bias: 1.5}}}'
    - '{units: {h1: {weights: {A: 1, B: 1}, bias: 1}, h2: {weights: {B: -1, C: 1, D: -1}, bias: 2}, y: {weights: {h1: 1, h2: 1}, bias: -1}}}'
    - '{units: {h2: {weights: {B: -1}, bias: 1.5}, y: {weights: {h1: 1, h2: 1}, bias: -1.5}}, output: y}'
  tutorial-q2c-example:
    given: '{formula: "(A \u2228 B) \u2227 (\xACB \u2228 C \u2228 \xACD) \u2227 (D \u2228 \xACE)"}'
  limits:
    given: '{formula: (A or B) and C, at_zero: mistake, units: 3, shortcuts: no, one_unit_per_clause: yes}'
    answers:
    - '{units: {h: {weights: {A: 1, B: 1}, bias: -0.5}, y: {weights: {h: 1, C: 1}, bias: -1.5}}}'
    - '{units: {h: {weights: {A: 1, B: 1}, bias: -1}, g: {weights: {C: 1}, bias: -1}, y: {weights: {h: 1, g: 1}, bias: -2}}}'
    - '{units: {h: {weights: {A: 1, B: 1}, bias: -0.5}, g: {weights: {C: 1}, bias: -0.5}, k: {weights: {h: 1, g: 1}, bias: -1.5}, y: {weights: {k: 1}, bias: -0.5}}}'
    - '{units: {h1: {weights: {A: 1, B: 1}, bias: -0.5}, h2: {weights: {C: 1}, bias: -0.5}}}'
    - '{units: {h1: {weights: {A: 1, B: 1}, bias: 1}, h2: {weights: {C: 1}, bias: -0.5}, y: {weights: {h1: 2, h2: 1}, bias: -1.5}}}'
    - '{units: {h1: {weights: {A: -1, B: -1}, bias: 0.5}, h2: {weights: {C: -1}, bias: 0.5}, y: {weights: {h1: -1, h2: -1}, bias: 1.5}}, output: y}'
    - '{units: {h1: {weights: {A: 1, B: 1}, threshold: -0.5}, h2: {weights: {C: 1}, threshold: -0.5}, y: {weights: {h1: 1, h2: 1}, threshold: -1.5}}, output: y}'
    - '{units: {h1: {bias: -0.5}, h2: {weights: {C: 1}}, y: {weights: {h1: 1, h2: 1}, bias: -1.5}}, output: y}'
    - '{units: {h1: {weights: {A: 1, B: 1}, bias: -0.5}, h2: {weights: {C: 1}, bias: -0.5}}, output: y}'
    - '{units: {h1: {weights: {A: 1, B: 1}, bias: -0.5}, h2: {weights: {C: 1}, bias: -0.5}, y: {weights: {h1: 1, h2: 1}, bias: -1.5}}}'
  variant-1:
    generate: '{}'
  variant-2:
    generate: '{}'
  variant-3:
    generate: '{}'
  other-settings:
    generate: '{clauses: 4, literals: 2}'
