criteria: [lgg, substitution]
problems:
  example:
    given: |-
      terms:
        - route(rome, [rome, pisa], 2 + 1)
        - route(oslo, [oslo, bern, pisa], 2 + 3)
      ask: [lgg, substitution]
    answers:
    - "{lgg: 'x1(X, [X, Y | Z], 2 + W)', substitution: 'X/{rome, oslo}, X/{pisa, bern}, Z/{[], [pisa]}, W/{1, 3}'}"
  ilp-trips:
    given: "{terms: ['trip(rome, [rome, pisa], fare(20 + 5))', 'trip(oslo, [oslo, bern, pisa], fare(20 + 2 * 4))'], ask: [lgg, substitution]}"
    answers:
    - |-
      lgg: trip(From, [From, Next | Rest], fare(20 + Tax))
      substitution: From/{rome, oslo}, Next/{pisa, bern}, Rest/{[], [pisa]}, Tax/{5, 2 * 4}
    - 'lgg: trip(A, [B, C | D], fare(20 + E))'
    - 'lgg: trip(A, [A, B], fare(20 + C))'
  ilp-three-trees:
    given: "{terms: ['node(leaf(1), 1, leaf(2))', 'node(leaf(3), 3, leaf(3))', 'node(leaf(N), N, leaf(2))']}"
    answers:
    - 'lgg: node(leaf(X), X, leaf(X))'
    - "{lgg: 'node(leaf(X), X, leaf(Y))'}"
    - '{}'
  tutorial-q3a:
    given: "{terms: ['f(g(a, b), [1, 2, [3, 4], 5], 1 + 2 * 6)', 'f(g(a, h(x, y)), [1, 2, [3, 4, 5]], 1 + 6)'], ask: [lgg, substitution]}"
    answers:
    - 'lgg: f(g(a, P), [1, 2, [3, 4 | T] | T], 1 + Q)'
    - "{lgg: 'f(g(f, X), [1, 2, [3, 4 | Y] | Z], 1 + W)', substitution: 'X/{b, h(x, y)}, Y/{[], [5]}, Z/{[5], []}, W/{2 * 6, 6}'}"
    - "{lgg: 'f(g(a, X), [1, 2, [1, 4 | Y] | Z], 1 + W)', substitution: 'X/{b, h(x, y)}, Y/{[], [5]}, Z/{[5], []}, W/{2 * 6, 6}'}"
  variables:
    given: '{terms: ["f(a, Y)", "f(Z, b)"], ask: [lgg, substitution]}'
    answers:
    - 'lgg: f(a, b)'
    - |-
      lgg: f(U, V)
      substitution: U/{a, Z}, V/{Y, b}, W/{a, b}
    - 'lgg: X'
    - 'lgg: f(U, V'
    - "{lgg: 'f(X, W)', substitution: 'X/{b, Z}, W/{Y, b}'}"
    - "{lgg: 'f(X, W)', substitution: 'Z/{a, Z}, W/{Y, b}'}"
  variant-1:
    generate: '{}'
  variant-2:
    generate: '{}'
  variant-3:
    generate: '{}'
  other-settings:
    generate: '{inputs: 3, lists: no}'
    given: '{ask: [lgg, substitution]}'
