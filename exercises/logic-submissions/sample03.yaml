# A made-up submission, by no real student: a term left out, a wrong sign, and the parent's variables copied.
sheet: logic
student: sample03

q1a:
  unifier: none
q1b:
  unifier: none
q1c:
  unifier: X/next(Z), Y/Z
q2a:
  clauses:
    - wet :- umbrella, outside
    - umbrella :- outside
q2b:
  clauses:
    - aunt(X, Y) :- sister(X, Z), mother(X, Y)
q2c:
  parents:
    - number(s(X)) :- number(X)
    - number(s(Y)) :- number(Y)
