criteria: [function, limits]
problems:
  example:
    given: |-
      formula: x1 xor x2
      layers: 2
    answers:
    - '{units: {p: {excite: [x1], inhibit: [x2], threshold: 1}, q: {excite: [x2], inhibit: [x1], threshold: 1}, y: {excite: [p, q], threshold: 1}}, output: p}'
    - '{units: {p: {excite: [x1], inhibit: [x2], threshold: 1}, q: {excite: [x2], inhibit: [x1], threshold: 1}, y: {inhibit: [p, q], threshold: 0}}}'
    - '{units: {p: {excite: [x1], inhibit: [x2], threshold: 0}, q: {excite: [x2], inhibit: [x1], threshold: 0}, y: {excite: [p, q], threshold: 0}}}'
    - '{units: {p: {excite: [x1, x2], threshold: 1}, y: {excite: [p], threshold: 1}}}'
    - '{output: y}'
    - '{units: {h2: {excite: [x1], threshold: 1}, y: {excite: [h1, h2], threshold: 1}}, output: y}'
    - '{units: {h1: {excite: [x2], threshold: 1}, h2: {excite: [x1], inhibit: [x2], threshold: 1}}, output: y}'
  lecture-two-layers:
    given: '{formula: x1 and x2 and not x3 or not x1 and not x2 and not x3 or x1 and not x4, inverted_inputs: true, layers: 2}'
    answers:
    - '{units: {h1: {excite: [x1, x2, not x3], threshold: 3}, h2: {threshold: 3}, h3: {excite: [x1, not x4], threshold: 2}, y: {excite: [h1, x1, h3], threshold: 1}}, output: y}'
  limits:
    given: '{formula: x1 and (x2 or not x3), layers: 2, units: 3, shortcuts: no}'
    answers:
    - '{units: {n: {inhibit: [x3], threshold: 0}, o: {excite: [x2, n], threshold: 1}, a: {excite: [x1, o], threshold: 2}, y: {excite: [a], threshold: 1}}}'
    - '{units: {n: {excite: [x3], inhibit: [x2], threshold: 1}, y: {excite: [x1], inhibit: [n], threshold: 1}}}'
    - '{units: {y: {excite: [x1, x1, x2], inhibit: [x3], threshold: 2}}}'
    - '{units: {h: {excite: [x1], threshold: 1}, y: {excite: [h], threshold: 1}}}'
    - '{units: {h1: {excite: [x1, x2], threshold: 2}, h2: {excite: [x1], inhibit: [x3], threshold: 1}, y: {excite: [h1, h2], threshold: 2}}, output: y}'
    - '{units: {h1: {inhibit: [x1, x2], bias: 2}, h2: {inhibit: [x1], excite: [x3], bias: 1}, y: {inhibit: [h1, h2], bias: 1}}, output: y}'
    - '{units: {h1: {excite: [x1, x2], threshold: -2}, h2: {excite: [x1], inhibit: [x3], threshold: 1}, y: {excite: [h1, h2], threshold: 1}}, output: y}'
    - '{units: {h1: {excite: [x1, x2], threshold: 2}, h2: {excite: [x1], inhibit: [x3], threshold: 1}, y: {excite: [h1, h2], threshold: 1}}}'
    - '{}'
    - '{units: {h1: {excite: [x1, x2], threshold: 2}, h2: {excite: [x1], inhibit: [x3], threshold: 1}, y: {threshold: 1}}, output: y}'
  variant-1:
    generate: '{}'
  variant-2:
    generate: '{}'
  variant-3:
    generate: '{}'
  other-settings:
    generate: '{terms: 2}'
