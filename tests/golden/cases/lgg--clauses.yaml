criteria: [lgg, substitution]
problems:
  example:
    given: |-
      clauses:
        - hunts(owl) :- eats(owl, vole), eats(owl, moth), flies(owl)
        - hunts(fox) :- eats(fox, vole), runs(fox)
      form: reduced
    answers:
    - "{lgg: 'hunts(X) :- eats(X, vole)'}"
    - '{}'
    - "{lgg: 'eats(X) :- eats(X, vole)'}"
  ilp-hunters:
    given: |-
      clauses: ['hunts(owl) :- eats(owl, vole), eats(owl, seeds), animal(vole), flies(owl)', 'hunts(pike) :-
          eats(pike, carp), animal(carp), animal(pike), swims(pike)']
      form: reduced
      ask: [lgg, substitution]
    answers:
    - |-
      lgg: hunts(X) :- eats(X, Y), eats(X, Z), animal(Y), animal(W)
      substitution: X/{owl, pike}, Y/{vole, carp}, Z/{seeds, carp}, W/{vole, pike}
  tutorial-q3b:
    given: "{clauses: ['q(f(a)) :- p(a, b), r(b, c), r(b, e).', 'q(f(x)) :- p(x, y), r(y, z), r(w, z).'], ask: [lgg, substitution]}"
    answers:
    - "{lgg: 'q(f(Y)) :- p(X, Y), r(Y, Z)', substitution: 'X/{a, x}, Y/{b, y}, X/{c, z}'}"
    - "{substitution: 'X/{a, x}, Y/{b, y}, X/{c, z}'}"
  tutorial-q3b-reduced:
    given: "{clauses: ['q(f(a)) :- p(a, b), r(b, c), r(b, e).', 'q(f(x)) :- p(x, y), r(y, z), r(w, z).'], form: reduced}"
  substitution:
    given: '{clauses: ["p(a) :- q(a, c)", "p(b) :- q(b, c)"], ask: [lgg, substitution]}'
    answers:
    - 'lgg: p(x) :- q(x, c)'
    - |-
      lgg: p(X) :- q(X, c)
      substitution: X/{a, b}, W/{a, b}
    - 'lgg: p(X)'
    - "{lgg: 'p(X) :- q(X, c)', substitution: 'X/{b, b}'}"
    - "{lgg: 'p(V) :- q(X, c)', substitution: 'X/{a, b}'}"
    - "{lgg: 'p(X) :- q(X, c)', substitution: 'V/{a, b}'}"
  variant-1:
    generate: '{}'
  variant-2:
    generate: '{}'
  variant-3:
    generate: '{}'
  other-settings:
    generate: '{literals: 2}'
    given: '{ask: [lgg, substitution]}'
