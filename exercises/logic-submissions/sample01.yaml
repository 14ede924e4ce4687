# A made-up submission, by no real student: all correct, in other forms than the solution has.
sheet: logic
student: sample01

q1a:
  unifier: {Item/box(Day), Start/from(Town), Town/ely, Size/Day}
q1b:
  unifier: none (occurs check)
q1c:
  unifier: X = W, W = next(start), Y = Z, Z = start
q2a:
  clauses:
    - ¬umbrella ∨ ¬outside
    - umbrella ∧ outside → wet
q2b:
  clauses:
    - aunt(A, B) :- sister(A, C), mother(C, B)
q2c:
  parents:
    - number(s(X)) :- odd(X)
    - odd(s(X)) :- number(X)
