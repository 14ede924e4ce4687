criteria: [subsumes, substitution]
problems:
  example:
    given: |-
      general: linked(X, Y) :- road(X, Z), road(Z, Y)
      specific: linked(ely, rye) :- road(ely, bath), road(ely, hull), road(hull, rye)
    answers:
    - |-
      subsumes: yes
      substitution: X/ely, Y/rye, Z/hull, W/ely
    - |-
      subsumes: yes
      substitution: x/ely, y/rye, z/hull
    - 'subsumes: no'
    - "{subsumes: yes, substitution: 'X/ely, Z/rye, Z/ely'}"
    - '{}'
  ilp-detour:
    given: "{general: 'reaches(X, Y) :- road(X, Z), road(Z, Y), open(Z)', specific: 'reaches(ely, rye) :- road(ely, bath), road(ely, hull), road(hull, rye), open(bath), open(hull)'}"
    answers:
    - |-
      subsumes: yes
      substitution: X/ely, Y/rye, Z/bath
    - "{substitution: 'X/ely, X/rye, Z/hull'}"
  ilp-counting:
    given: "{general: 'number(s(X)) :- number(X)', specific: 'number(s(s(Y))) :- number(Y)', ask: [subsumes]}"
    answers:
    - '{subsumes: no}'
    - '{subsumes: yes}'
  variables:
    given: '{general: "p(X) :- q(X)", specific: "p(U) :- q(U), r(a)"}'
    answers:
    - |-
      subsumes: yes
      substitution: X/a, U/a
    - |-
      subsumes: yes
      substitution: U/X
  negative:
    given: '{general: "p(X) :- q(X, X)", specific: "p(a) :- q(a, b)"}'
    answers:
    - |-
      subsumes: yes
      substitution: X/a
  variant-1:
    generate: '{}'
  variant-2:
    generate: '{}'
  variant-3:
    generate: '{}'
  other-settings:
    generate: '{answer: no}'
