criteria: [function, limits]
problems:
  example:
    given: |-
      formula: x1 xor x2
      layers: 2
    answers:
    - '{units: {p: {weights: {x1: 1, x2: -1}, bias: -0.5}, q: {weights: {x1: -1, x2: 1}, bias: -0.5}, y: {weights: {p: 1, q: 1}, bias: -1.5}}}'
    - '{units: {p: {weights: {x1: 1, x2: -1}, bias: -0.5}, q: {weights: {x1: -1, x2: 1}, bias: -0.5}, y: {weights: {p: 1, q: 1}, bias: -0.5}}, output: p}'
    - '{units: {p: {weights: {x1: 1, x2: -1}, bias: -0.5}, q: {weights: {x1: -1, x2: 1}, bias: -0.5}, y: {weights: {p: -1, q: -1}, bias: 0.5}}}'
    - '{units: {p: {weights: {x1: 1, x2: -1}, bias: 0}, q: {weights: {x1: -1, x2: 1}, bias: 0}, y: {weights: {p: 1, q: 1}, bias: 0}}}'
    - '{units: {p: {weights: {x1: 1, x2: -1}, bias: -0.5}, y: {weights: {p: 1}, bias: -0.5}}}'
    - '{units: {p: {weights: {x1: 1, x2: 1}, bias: -0.5}, y: {weights: {p: 1}, bias: -0.5}}}'
    - '{}'
    - '{units: {h1: {weights: {x1: -1}, bias: -0.5}, h2: {weights: {x1: -1, x2: -1}, bias: -0.5}}, output: y}'
  lecture-xor-net:
    given: '{formula: x1 xor x2, layers: 2, shortcuts: false}'
  limits:
    given: '{formula: (A or B) and C, at_zero: mistake, layers: 2, units: 3, shortcuts: no}'
    answers:
    - '{units: {h: {weights: {A: 1, B: 1}, bias: -0.5}, y: {weights: {h: 1, C: 1}, bias: -1.5}}}'
    - '{units: {h: {weights: {A: 1, B: 1}, bias: -1}, g: {weights: {C: 1}, bias: -1}, y: {weights: {h: 1, g: 1}, bias: -2}}}'
    - '{units: {h: {weights: {A: 1, B: 1}, bias: -0.5}, g: {weights: {C: 1}, bias: -0.5}, k: {weights: {h: 1, g: 1}, bias: -1.5}, y: {weights: {k: 1}, bias: -0.5}}}'
    - '{units: {h: {weights: {A: 1, B: 1}, bias: -0.5}, y: {weights: {h: 1}, bias: -0.5}}}'
    - '{units: {h1: {weights: {A: 1, C: 1}, bias: -1.5}, h2: {weights: {B: 1, C: 1}, bias: -1.5}, y: {weights: {h1: 1, h2: 1}, bias: 1}}, output: y}'
    - '{units: {h1: {weights: {A: 1, C: 1}, threshold: -1.5}, h2: {weights: {B: 1, C: 1}, threshold: -1.5}, y: {weights: {h1: 1, h2: 1}, threshold: -0.5}}, output: y}'
    - '{units: {y: {weights: {h1: 1, h2: 1}, bias: -0.5}}, output: y}'
    - '{units: {h1: {weights: {A: 1, C: 1}, bias: -1.5}, h2: {weights: {B: 1, C: 1}, bias: -1.5}, y: {weights: {h1: 1, h2: 1}, bias: -0.5}}}'
  dnf:
    given: '{formula: (A and not B) or (B and C) or (not A and not C)}'
    answers:
    - '{units: {p: {weights: {A: 1, B: -1}, bias: -0.5}, q: {weights: {B: 1, C: 1}, bias: -1.5}, y: {weights: {p: 1, q: 1}, bias: -0.5}}}'
  cnf:
    given: '{formula: (A or not B) and (B or C)}'
    answers:
    - '{units: {p: {weights: {A: 1, B: -1}, bias: -0.5}, q: {weights: {B: 1, C: 1}, bias: -0.5}, y: {weights: {p: 1, q: 1}, bias: -1.5}}}'
    - '{units: {h1: {weights: {A: 1, B: 1}, bias: -1.5}, h2: {weights: {B: -1}, bias: -0.5}, y: {weights: {h2: 1}, bias: -0.5}}, output: y}'
    - '{units: {h1: {bias: -1.5}, h2: {weights: {B: -1, C: 1}}, y: {weights: {h1: 1, h2: 1}, bias: -0.5}}, output: y}'
  variant-1:
    generate: '{}'
  variant-2:
    generate: '{}'
  variant-3:
    generate: '{}'
  other-settings:
    generate: '{terms: 2}'
    given: '{values: [-1, 1]}'
