id: logic
title: Unification and inverse resolution
exercises:
  - id: q1
    title: Unification
    prompt: |
      A substitution $\theta$ unifies $s$ and $t$ if $s\theta = t\theta$. It is most general if every other
      unifier is $\theta\lambda$ for some substitution $\lambda$.
    parts:
      - id: a
        title: A query and a rule
        kind: lgg/unify
        points: 2
        prompt: A query about a parcel, and the head of a rule that may answer it.
        given:
          terms:
            - ships(Item, from(Town), to(Town, Day))
            - ships(box(Size), Start, to(ely, Size))
        tests:
          - name: triangular form
            answer:
              unifier: Item/box(Size), Start/from(Town), Town/ely, Day/Size
            status: correct
          - name: a free variable bound
            answer:
              unifier: Item/box(3), Start/from(ely), Town/ely, Day/3, Size/3
            status: wrong
            code: too-specific
          - name: a binding missing
            answer:
              unifier: Item/box(Size), Start/from(Town), Day/Size
            status: wrong
            code: not-a-unifier

      - id: b
        title: Joining lists
        kind: lgg/unify
        prompt: Apply each binding to both terms before you compare the next arguments.
        given:
          terms:
            - join([], List, List)
            - join(Front, Back, [a | Back])
        tests:
          - name: no occurs check
            answer:
              unifier: Front/[], List/Back, Back/[a | Back]
            status: wrong
            code: occurs-check

      - id: c
        title: Three atoms
        kind: lgg/unify
        points: 2
        prompt: One substitution must make all three atoms equal.
        given:
          terms:
            - edge(X, next(Y))
            - edge(next(Z), X)
            - edge(W, next(start))
        tests:
          - name: the first two atoms only
            answer:
              unifier: X/next(Z), Y/Z
            status: wrong
            witness: {term: 3}

  - id: q2
    title: Inverse resolution
    prompt: |
      If $\theta$ is a most general unifier of $L_1 \in C_1$ and the negation of $L_2 \in C_2$, the resolvent is
      $$R = (C_1 \setminus \{L_1\})\theta \cup (C_2 \setminus \{L_2\})\theta.$$
      A learner takes this step backwards, from $R$ to its parents.
    parts:
      - id: a
        title: Two propositional parents
        kind: lgg/inverse-resolution
        points: 2
        prompt: A literal of the resolvent can come from one parent or from both.
        given:
          resolvent: wet :- rain, outside
          parent: umbrella ; wet :- rain
          count: 2
        tests:
          - name: the same clause in two notations
            answer:
              clauses: [":- umbrella, outside", "¬outside ∨ ¬umbrella"]
            status: partial
            code: equivalent-clauses

      - id: b
        title: Absorption
        kind: lgg/inverse-resolution
        points: 3
        prompt: Use `mother` to write a shorter rule for `aunt`.
        given:
          resolvent: aunt(X, Y) :- sister(X, Z), parent(Z, Y), female(Z)
          parent: mother(X, Y) :- parent(X, Y), female(X)
        tests:
          - name: absorption
            answer:
              clauses: ["aunt(A, B) :- sister(A, C), mother(C, B)"]
            status: correct
          - name: the parent's variables copied
            answer:
              clauses: ["aunt(X, Y) :- sister(X, Z), mother(X, Y)"]
            status: wrong
            code: wrong-resolvent

      - id: c
        title: Both parents
        kind: lgg/inverse-resolution
        points: 2
        prompt: You may invent a predicate, or use one clause twice.
        given:
          resolvent: number(s(s(X))) :- number(X)
        tests:
          - name: one clause twice
            answer:
              parents: ["number(s(X)) :- number(X)", "number(s(X)) :- number(X)"]
            status: correct
          - name: the resolvent and a tautology
            answer:
              parents: ["number(s(s(X))) :- number(X)", "number(X) :- number(X)"]
            status: wrong
            code: tautology
