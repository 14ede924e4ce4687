id: kinds
attempts: 3
exercises:
  - id: cnf-network
    kind: cnf/network
    given:
      formula: (A or B) and (not B or C or not D)
  - id: cnf-convert
    kind: cnf/convert
    given:
      formula: P -> (Q and not R)
  - id: cnf-recipe
    kind: cnf/recipe
    given:
      at_zero: positive
  - id: lgg-terms
    kind: lgg/terms
    given:
      terms:
        - route(rome, [rome, pisa], 2 + 1)
        - route(oslo, [oslo, bern, pisa], 2 + 3)
      ask: [lgg, substitution]
  - id: lgg-clauses
    kind: lgg/clauses
    given:
      clauses:
        - hunts(owl) :- eats(owl, vole), eats(owl, moth), flies(owl)
        - hunts(fox) :- eats(fox, vole), runs(fox)
      form: reduced
  - id: lgg-subsumes
    kind: lgg/subsumes
    given:
      general: linked(X, Y) :- road(X, Z), road(Z, Y)
      specific: linked(ely, rye) :- road(ely, bath), road(ely, hull), road(hull, rye)
  - id: lgg-reduce
    kind: lgg/reduce
    given:
      clause: hub(X) :- road(X, Y), road(Y, X), road(X, Z), road(W, X), port(Y)
  - id: lgg-relative
    kind: lgg/relative
    given:
      examples:
        - hunts(owl, vole)
        - hunts(pike, carp)
      background:
        - bigger(owl, vole)
        - bigger(pike, carp)
        - fierce(owl)
        - fierce(pike)
        - swims(carp)
      keep: head_variables
  - id: mcp-gate
    kind: mcp/gate
    given:
      formula: (x1 or x2) and not x3
  - id: mcp-net
    kind: mcp/net
    given:
      formula: x1 xor x2
      layers: 2
  - id: mcp-unweight
    kind: mcp/unweight
    given:
      weights: [1/2, 1/3, 1/4]
      threshold: 3/4
  - id: mcp-analyse
    kind: mcp/analyse
    given:
      inputs: [x1, x2, x3]
      net:
        units:
          h: {excite: [x1, x2], inhibit: [x3], threshold: 1}
          y: {excite: [h, x1, x3], threshold: 2}
  - id: mcp-automaton
    kind: mcp/automaton
    given:
      alphabet: [a, b]
      start: none
      accept: [two]
      next:
        none: {a: one, b: none}
        one: {a: two, b: none}
        two: {a: two, b: two}
  - id: perceptron-weights
    kind: perceptron/weights
    given:
      examples:
        - {name: a, x: [0, 2], class: 1}
        - {name: b, x: [1, 0], class: -1}
        - {name: c, x: [3, 2], class: -1}
        - {name: d, x: [2, 3], class: 1}
  - id: perceptron-separable
    kind: perceptron/separable
    given:
      formula: (A and B) or (not A and C)
  - id: perceptron-inequalities
    kind: perceptron/inequalities
    given:
      formula: x1 and not x2
  - id: perceptron-line
    kind: perceptron/line
    given:
      unit: {weights: [3, -2], threshold: 1}
  - id: perceptron-polynomial
    kind: perceptron/polynomial
    given:
      formula: x1 <-> x2
  - id: perceptron-recipe
    kind: perceptron/recipe
    given:
      gate: nand
  - id: perceptron-net
    kind: perceptron/net
    given:
      formula: x1 xor x2
      layers: 2
  - id: perceptron-trace
    kind: perceptron/trace
    given:
      examples:
        - {name: a, x: [1, 2], class: 1}
        - {name: b, x: [2, -1], class: -1}
        - {name: c, x: [-1, 0], class: 1}
      start: {w0: 0, w1: 1, w2: -1}
      update: sign
      ask: [table, final]
  - id: perceptron-region
    kind: perceptron/region
    given:
      polygons: [[[1, 1], [5, 2], [2, 4]]]
      layers: 2
  - id: manual
    kind: manual
    given:
      solution: No line has 01 and 10 on one side, and 00 and 11 on the other.
  - id: term-substitution
    kind: lgg/terms
    given: {terms: ["f(a, a)", "f(b, b)"], ask: [lgg, substitution]}
  - id: clause-substitution
    kind: lgg/clauses
    given: {clauses: ["p(a) :- q(a)", "p(b) :- q(b)"], ask: [lgg, substitution]}
  - id: generated
    kind: perceptron/weights
    generate: {}
