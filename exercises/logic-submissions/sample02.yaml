# A made-up submission, by no real student: a needless binding, no occurs check, and one clause twice.
sheet: logic
student: sample02

q1a:
  unifier: Item/box(3), Start/from(ely), Town/ely, Day/3, Size/3
q1b:
  unifier: Front/[], List/Back, Back/[a | Back]
q1c:
  unifier: X/next(start), Y/start, Z/start, W/next(start)
q2a:
  clauses:
    - wet :- umbrella, outside
    - wet :- outside, umbrella
q2b:
  clauses:
    - aunt(X, Y) :- sister(X, Z), mother(Z, Y), female(Z)
q2c:
  parents:
    - number(s(s(X))) :- number(X)
    - number(X) :- number(X)
