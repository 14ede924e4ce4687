criteria: [answer]
problems:
  example:
    given: |-
      inputs: [x1, x2, x3]
      net:
        units:
          h: {excite: [x1, x2], inhibit: [x3], threshold: 1}
          y: {excite: [h, x1, x3], threshold: 2}
    answers:
    - '{formula: x1 or (x2 and x3)}'
    - "{table: '00001111'}"
    - "{table: '00001110'}"
    - '{}'
  lecture-analyse:
    given: '{inputs: [x1, x2], net: {units: {p: {excite: [x1], inhibit: [x2], threshold: 1}, q: {excite: [x2], inhibit: [x1], threshold: 1}, y: {excite: [p, q], threshold: 1}}}}'
    answers:
    - '{formula: (not x2 and x2) and (x1 and  x2)}'
  inhibitor:
    given: '{inputs: [x1, x2, x3], net: {units: {y: {excite: [x1, x2], inhibit: [x3], threshold: 1}}}}'
    answers:
    - '{formula: (x1 or x2) and not x3 or x1 and x2}'
  variant-1:
    generate: '{}'
  variant-2:
    generate: '{}'
  variant-3:
    generate: '{}'
  other-settings:
    generate: '{inputs: 4, hidden: 2}'
