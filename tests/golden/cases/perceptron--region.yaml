criteria: [function, limits]
problems:
  example:
    given: |-
      polygons: [[[1, 1], [5, 2], [2, 4]]]
      layers: 2
    answers:
    - '{units: {p: {weights: [-1, 4], threshold: 3}, q: {weights: [-2, -3], threshold: -16}, r: {weights: [3, -1], threshold: 2}, y: {weights: {p: 1, q: 1, r: 1}, threshold: 3}}, output: r}'
    - '{units: {p: {weights: [1, -4], threshold: -3}, q: {weights: [2, 3], threshold: 16}, r: {weights: [-3, 1], threshold: -2}, y: {weights: {p: -1, q: -1, r: -1}, threshold: 0}}}'
    - '{units: {p: {weights: [1, -4], threshold: -3}, q: {weights: [2, 3], threshold: 16}, r: {weights: [-3, 1], threshold: -2}, y: {weights: {p: 1, q: 1, r: 1}, threshold: 3}}}'
    - '{units: {p: {weights: [-1, 4], threshold: 3}, q: {weights: [-2, -3], threshold: -16}, r: {weights: [3, -1], threshold: 2}, k: {weights: {p: 1, q: 1}, threshold: 2}, y: {weights: {k: 1, r: 1}, threshold: 2}}}'
    - '{units: {h1: {weights: {x1: -1, x2: 4}}, h3: {weights: {x1: 3, x2: -1}, threshold: 2}, y: {threshold: 2.5}}, output: y}'
    - '{units: {h1: {weights: {x1: -1, x2: 4}, threshold: 3}, h3: {weights: {x1: -3, x2: -1}, threshold: 2}}, output: y}'
  lecture-convex:
    given: '{polygons: [[[0, 0], [4, 0], [0, 3]]], layers: 2}'
    answers:
    - '{units: {h1: {weights: {x2: 1}, bias: 0}, h2: {weights: {x1: -3, x2: -4}, bias: -12}, h3: {weights: {x1: 1}, bias: 0}, y: {weights: {h1: 1, h2: 1, h3: 1}, bias: 2.5}}, output: y}'
    - '{units: {h1: {weights: {x2: 1}, threshold: 0}, h2: {weights: {x2: -4}, threshold: -12}, h3: {weights: {x1: 1}, threshold: 0}, y: {weights: {h1: 1, h2: 1, h3: 1}, threshold: 2.5}}, output: y}'
    - '{units: {h1: {weights: {x2: 1}, threshold: 0}, h2: {weights: {x1: -3, x2: -4}, threshold: -12}, h3: {weights: {x1: 1}, threshold: 0}, y: {weights: {h1: 1, h2: 1, h3: 1}, threshold: 1}}, output: y}'
    - '{units: {h1: {weights: {x2: 1}, threshold: 0}, h2: {weights: {x1: -3, x2: -4}, threshold: -12}, h3: {weights: {x1: 1}, threshold: 0}, y: {weights: {h1: 1, h2: 1, h3: 2}, threshold: 2.5}}, output: y}'
    - '{units: {h1: {weights: {x2: 1}, threshold: 0}, h3: {weights: {x1: 1}, threshold: 0}, y: {weights: {h1: 1, h2: 1, h3: 1}, threshold: 2.5}}, output: y}'
  concave:
    given: '{polygons: [[[0, 0], [4, 0], [1, 1], [0, 4]]]}'
    answers:
    - '{units: {p: {weights: [1, 0], threshold: 0}, q: {weights: [0, 1], threshold: 0}, r: {weights: [-1, -1], threshold: -4}, y: {weights: {p: 1, q: 1, r: 1}, threshold: 3}}}'
    - '{units: {h1: {weights: {x2: 1}, threshold: 0}, h2: {weights: {x1: -1, x2: -3}, threshold: -4}, h3: {weights: {x1: 1, x2: -1}, threshold: 0}, h4: {weights: {x1: -1, x2: 1}, threshold: 0}, h5: {weights: {x1: -3, x2: -1}, threshold: -4}, h6: {weights: {x1: 1}, threshold: 0}, p1: {weights: {h1: 1, h2: 1, h3: 1}, threshold: 2.5}, p2: {weights: {h5: 1, h6: 1}, threshold: 2.5}, y: {weights: {p1: 1, p2: 1}, threshold: 0.5}}, output: y}'
    - '{units: {h1: {weights: {x2: -1}, threshold: -0}, h2: {weights: {x1: 1, x2: 3}, threshold: 4}, h3: {weights: {x1: -1, x2: 1}, threshold: -0}, h4: {weights: {x1: 1, x2: -1}, threshold: -0}, h5: {weights: {x1: 3, x2: 1}, threshold: 4}, h6: {weights: {x1: -1}, threshold: -0}, p1: {weights: {h1: -1, h2: -1, h3: -1}, threshold: -2.5}, p2: {weights: {h4: -1, h5: -1, h6: -1}, threshold: -2.5}, y: {weights: {p1: -1, p2: -1}, threshold: -0.5}}, output: y}'
  limits:
    given: '{polygons: [[[1, 1], [5, 2], [2, 4]]], units: 4, shortcuts: no}'
    answers:
    - '{units: {p: {weights: [-1, 4], threshold: 3}, q: {weights: [-2, -3], threshold: -16}, r: {weights: [3, -1], threshold: 2}, k: {weights: {p: 1, q: 1}, threshold: 2}, y: {weights: {k: 1, r: 1}, threshold: 2}}}'
    - '{}'
  variant-1:
    generate: '{}'
  variant-2:
    generate: '{}'
  variant-3:
    generate: '{}'
  other-settings:
    generate: '{corners: 5, convex: no}'
  unbounded:
    given: '{region: x1 >= 1 or x1 - x2 <= -2}'
    answers:
    - '{units: {p: {weights: [1, 0], threshold: 1}, q: {weights: [-1, 1], threshold: 2}, y: {weights: {p: 1, q: 1}, threshold: 2}}}'
    - '{units: {p: {weights: [1, 0], threshold: 1}, q: {weights: [1, -1], threshold: -2}, y: {weights: {p: 1, q: 1}, threshold: 1}}}'
    - '{units: {y: {weights: [1, 0], threshold: 1}}}'
  strict:
    given: '{region: 0 < x1 <= 2 and not x2 > 1, boundary: inside}'
    answers:
    - '{units: {p: {weights: [1, 0], threshold: 0}, q: {weights: [-1, 0], threshold: -2}, r: {weights: [0, -1], threshold: -1}, y: {weights: {p: 1, q: 1, r: 1}, threshold: 3}}}'
  two-strips:
    given: '{region: 0 <= x1 <= 1 or 2 <= x1 <= 3, layers: 2}'
  formula-variant:
    generate: '{inequalities: 3, convex: no}'
