# A made-up submission, by no real student: everything right, in other forms.
sheet: tutorial
student: sample02

q1a:
  weights: {x1: 1/3, x2: 1}
  threshold: 7/6

q1b:
  table: |
    | example | Prediction | Rounded | action   | w0   | w1 | w2 |
    |---------|------------|---------|----------|------|----|----|
    | a       | 0.5        | 1       | subtract | -2.5 | 0  | -1 |
    | b       | -2.5       | -1      | none     | -2.5 | 0  | -1 |
    | c       | -3.5       | -1      | add      | -0.5 | 2  | 1  |
    | a       | 0.5        | 1       | subtract | -2.5 | 2  | -1 |
    | b       | 1.5        | 1       | subtract | -4.5 | -2 | -1 |
    | c       | -7.5       | -1      | add      | -2.5 | 0  | 1  |
    | a       | -1.5       | -1      | none     | -2.5 | 0  | 1  |
    | b       | -2.5       | -1      | none     | -2.5 | 0  | 1  |
    | c       | -1.5       | -1      | add      | -0.5 | 2  | 3  |
    | a       | 2.5        | 1       | subtract | -2.5 | 2  | 1  |
    | b       | 1.5        | 1       | subtract | -4.5 | -2 | 1  |
    | c       | -5.5       | -1      | add      | -2.5 | 0  | 3  |
    | a       | 0.5        | 1       | subtract | -4.5 | 0  | 1  |
    | b       | -4.5       | -1      | none     | -4.5 | 0  | 1  |
    | c       | -3.5       | -1      | add      | -2.5 | 2  | 3  |
    | a       | 0.5        | 1       | subtract | -4.5 | 2  | 1  |
    | b       | -0.5       | -1      | none     | -4.5 | 2  | 1  |
    | c       | -1.5       | -1      | add      | -2.5 | 4  | 3  |
    | a       | 0.5        | 1       | subtract | -4.5 | 4  | 1  |
    | b       | 3.5        | 1       | subtract | -6.5 | 0  | 1  |
    | c       | -5.5       | -1      | add      | -4.5 | 2  | 3  |
    | a       | -1.5       | -1      | none     | -4.5 | 2  | 3  |
    | b       | -0.5       | -1      | none     | -4.5 | 2  | 3  |
    | c       | 0.5        | 1       | none     | -4.5 | 2  | 3  |

q2a:
  weight: 3
  threshold: 2

q2b:
  weight: 1/n
  threshold: 1

q2c:
  positive: -1
  negated: 1
  hidden_bias: 1/2 - k
  output_weight: -1
  output_bias: 1/2

q2c-example:
  units:
    none-broken: {weights: {b1: -1, b2: -1, b3: -1}, threshold: 0}
    b1: {weights: {A: -1, B: -1}, threshold: 0}
    b2: {weights: {B: 1, C: -1, D: 1}, threshold: 2}
    b3: {weights: {D: -1, E: 1}, threshold: 1}
  output: none-broken

q3a:
  lgg: f(g(a,P),[1,2|[[3,4|Q]|R]],+(1,S))
  substitution: [P/{b, h(x,y)}, Q/{[], [5]}, R/{[5], []}, S/{2*6, 6}]

q3b:
  lgg: q(f(A)) ← p(A, B) ∧ r(B, C)
  substitution: A → {a, x}, B → {b, y}, C → {c, z}

q3b-reduced:
  lgg: q(f(U)) :- r(V, _), p(U, V)
