criteria: [table, final, updates]
problems:
  example:
    given: |-
      examples:
        - {name: a, x: [2], class: B}
        - {name: b, x: [-1], class: A}
      ask: [table, final, updates]
    answers:
    - |-
      table: |
        example sum(A) sum(B) output w0(A) w1(A) w0(B) w1(B)
        a 0 0 A - - 1 2
        b 0 -1 A - - - -
        a 0 5 B - - - -
        b 0 -1 A - - - -
      final: {A: {w0: 0, w1: 0}, B: {w0: 1, w1: 2}}
      updates: 1
    - |-
      table: |
        example sum(A) sum(B) output w0(A) w1(A) w0(B) w1(B)
        a 0 0 B - - - -
        b 0 0 A - - - -
      final: {A: {w0: 0, w1: 0}, B: {w0: 0, w1: 0}}
      updates: 0
  variant:
    generate: '{}'
    given: '{ties: last, ask: [table, final]}'
