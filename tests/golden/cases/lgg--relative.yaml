criteria: [lgg]
problems:
  example:
    given: |-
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
    answers:
    - 'lgg: hunts(x, y) :- bigger(x, y), fierce(x)'
    - 'lgg: hunts(X, Y) :- bigger(X, Y)'
    - 'lgg: hunts(X, Y)'
    - "{lgg: 'hunts(X, X) :- hunts(X, Y), fierce(X)'}"
    - '{}'
  ilp-mentors:
    given: "{examples: ['mentors(ada, bo)', 'mentors(cy, di)'], background: [senior(ada), senior(cy), 'meets(bo, ada)', 'meets(di, cy)', 'meets(ada, cy)', new(bo)], keep: head_variables}"
    answers:
    - 'lgg: mentors(A, B) :- meets(B, A), senior(A)'
    - 'lgg: mentors(A, B) :- meets(B, A), senior(A), new(bo)'
  unfiltered:
    given: '{examples: ["p(a)", "p(b)"], background: ["q(a)", "q(b)", "r(a, c)", "r(b, d)"], keep: all}'
    answers:
    - 'lgg: p(X) :- q(X)'
    - 'lgg: p(X) :- q(Y), r(X, Z)'
  variant-1:
    generate: '{}'
  variant-2:
    generate: '{}'
  variant-3:
    generate: '{}'
  other-settings:
    generate: '{examples: 3}'
