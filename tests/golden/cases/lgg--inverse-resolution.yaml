criteria: [resolvent]
problems:
  example:
    given: "{resolvent: 'hunts(owl) :- eats(owl, vole), flies(owl)', parent: animal(vole), count: 2}"
    answers:
    - "clauses: ['hunts(owl) :- eats(owl, X), flies(owl), animal(X)']"
    - "clauses: ['hunts(X) :- eats(X, Y), flies(X), animal(Y)', 'hunts(owl) ; animal(vole) :- eats(owl, vole), flies(owl)']"
    - "clauses: ['hunts(owl) :- eats(owl, X), flies(owl), animal(X)', 'hunts(owl) :- flies(owl), animal(Y), eats(owl, Y)']"
  both-parents:
    given: 'resolvent: number(s(s(X))) :- number(X)'
    answers:
    - "parents: ['number(s(X)) :- number(X)', 'number(s(X)) :- number(X)']"
    - "parents: ['number(s(s(X))) :- number(X)', 'number(X) :- number(X)']"
  variant-1:
    generate: '{}'
  variant-2:
    generate: '{}'
  other-settings:
    generate: '{literals: 3, parent: no}'
