id: ilp
title: Generalising from examples
exercises:
  - id: trips
    kind: lgg/terms
    points: 2
    prompt: Two bookings. Keep all that they have in common, also where the same town comes twice.
    given:
      terms:
        - trip(rome, [rome, pisa], fare(20 + 5))
        - trip(oslo, [oslo, bern, pisa], fare(20 + 2 * 4))
      ask: [lgg, substitution]
    tests:
      - name: other names
        answer:
          lgg: trip(From, [From, Next | Rest], fare(20 + Tax))
          substitution: From/{rome, oslo}, Next/{pisa, bern}, Rest/{[], [pisa]}, Tax/{5, 2 * 4}
        status: correct
      - name: two variables for one pair
        answer:
          lgg: trip(A, [B, C | D], fare(20 + E))
        status: wrong
        code: too-general
      - name: the shorter list taken for both
        answer:
          lgg: trip(A, [A, B], fare(20 + C))
        status: wrong
        witness: {input: 2}

  - id: three-trees
    kind: lgg/terms
    prompt: A variable is shared only between places that agree in *every* term.
    given:
      terms:
        - node(leaf(1), 1, leaf(2))
        - node(leaf(3), 3, leaf(3))
        - node(leaf(N), N, leaf(2))
    tests:
      - name: right for the second term only
        answer:
          lgg: node(leaf(X), X, leaf(X))
        status: wrong
        code: not-a-generalisation

  - id: detour
    kind: lgg/subsumes
    points: 2
    prompt: The first road that you try may lead nowhere.
    given:
      general: reaches(X, Y) :- road(X, Z), road(Z, Y), open(Z)
      specific: reaches(ely, rye) :- road(ely, bath), road(ely, hull), road(hull, rye), open(bath), open(hull)
    tests:
      - name: a dead end
        answer:
          subsumes: yes
          substitution: X/ely, Y/rye, Z/bath
        status: partial
        code: wrong-substitution

  - id: counting
    kind: lgg/subsumes
    prompt: C counts up by one, and D by two.
    given:
      general: number(s(X)) :- number(X)
      specific: number(s(s(Y))) :- number(Y)
      ask: [subsumes]

  - id: implication
    kind: manual
    points: 2
    prompt: |
      Take the two clauses of `counting`. Does C logically imply D? Explain why, and say what this and your
      answer there show about using θ-subsumption as a test of generality.

  - id: hub
    kind: lgg/reduce
    points: 2
    given:
      clause: hub(X) :- road(X, U), road(X, Y), road(V, X), road(Y, X), port(Y), road(U, W)
    tests:
      - name: stopped too soon
        answer:
          clause: hub(X) :- road(X, Y), road(Y, X), port(Y), road(V, X)
        status: partial
        code: not-reduced
      - name: the way back is lost
        answer:
          clause: hub(X) :- road(X, Y), port(Y)
        status: wrong

  - id: hunters
    kind: lgg/clauses
    points: 3
    prompt: Pair the literals first, then look for those that add nothing.
    given:
      clauses:
        - hunts(owl) :- eats(owl, vole), eats(owl, seeds), animal(vole), flies(owl)
        - hunts(pike) :- eats(pike, carp), animal(carp), animal(pike), swims(pike)
      form: reduced
      ask: [lgg, substitution]
    tests:
      - name: every pair of literals
        answer:
          lgg: hunts(X) :- eats(X, Y), eats(X, Z), animal(Y), animal(W)
          substitution: X/{owl, pike}, Y/{vole, carp}, Z/{seeds, carp}, W/{vole, pike}
        status: partial
        score: 2.25

  - id: mentors
    kind: lgg/relative
    points: 3
    prompt: Learn a rule for `mentors` from two examples.
    given:
      examples:
        - mentors(ada, bo)
        - mentors(cy, di)
      background:
        - senior(ada)
        - senior(cy)
        - meets(bo, ada)
        - meets(di, cy)
        - meets(ada, cy)
        - new(bo)
      keep: head_variables
    tests:
      - name: the rule
        answer:
          lgg: mentors(A, B) :- meets(B, A), senior(A)
        status: correct
      - name: a ground fact kept
        answer:
          lgg: mentors(A, B) :- meets(B, A), senior(A), new(bo)
        status: wrong
        code: too-specific
