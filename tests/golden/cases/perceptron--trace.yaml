criteria: [table, final, updates]
problems:
  example:
    given: |-
      examples:
        - {name: a, x: [1, 2], class: 1}
        - {name: b, x: [2, -1], class: -1}
        - {name: c, x: [-1, 0], class: 1}
      start: {w0: 0, w1: 1, w2: -1}
      update: sign
      ask: [table, final]
    answers:
    - |-
      table: |
        example sum output action w0 w1 w2
        a -1 -1 none 0 1 -1
        b 3 1 subtract -1 -1 0
        c 0 1 none -1 -1 0
    - |-
      table: |
        example  sum  output  action    w0  w1  w2
        a        -1   -1      add       1   -2   1
        b        4    1       subtract  0   0   2
        c        0    -1       none      0   0   2
        example        4    1       none      0   0   2
        b        -2   -1      none      0   0   2
        c        0    1       none      0   0   2
      final:
        w0: 0
        w1: 0
        w2: 2
    - |-
      table: |
        example  sum  output  action    w0  w1  w2
        a        -1   -1      add       1   2   1
        b        4    1       subtract  1   0   2
        c        0    1       none      0   0   2
        a        4    1       none      0   0   2
        b        -2   -1      none      0   0   2
        c        0    1       none      0   0   2
      final:
        w0: 0
        w1: 0
        w2: 2
    - |-
      table: |
        example  sum  output  action    w0  w1  w2
        a        -1   -1      add       -1   2   1
        b        4    1       subtract  0   0   2
        c        0    1       none      0   0   2
        a        4    1       none      0   0   2
        b        -2   -1      none      0   0   2
        c        0    1       none      0   0   2
      final:
        w0: 0
        w2: 2
  conventions-error-rule:
    given: '{examples: [{name: p, x: [-1, 0], class: 1}, {name: q, x: [-2, -2], class: -1}, {name: r, x: [0, 0], class: 1}], start: {w0: 0, w1: 0, w2: 0}, update: error, rate: 0.25}'
    answers:
    - |-
      table: |
        example  sum   output  action    w0    w1   w2
        p        0     1       none      0     0    0
        q        0     1       subtract  -0.5  1.5  1
        r        -0.5  -1      add       0     1.5  1
        p        -1.5  -1      add       0.5   1    1
        q        -3.5  -1      none      0.5   1    1
        r        0.5   1       none      0.5   1    1
        p        -0.5  -1      add       1     0.5  1
        q        -2    -1      none      1     0.5  1
        r        1     1       none      1     0.5  1
        p        0.5   1       none      1     0.5  1
        q        -2    -1      none      1     0.5  1
        r        1     1       none      1     0.5  1
    - |-
      table: |
        example  sum   output  action    w0    w1   w2
        p        0     1       none      0     0    0
        q        0     1       subtract  -0.5  1    1
        r        -0.5  -1      add       0     1    1
        p        -1    -1      add       0.5   0.5  1
        q        -2.5  -1      none      0.5   0.5  1
        r        0.5   1       none      -0.5   0.5  1
        p        0     1       none      0.5   0.5  1
        q        -2.5  -1      none      0.5   0.5  1
        r        0.5   1       none      0.5   0.5  1
  conventions-mistake-driven:
    given: |-
      examples:
      - name: p
        x: [-1, 0]
        class: 1
      - name: q
        x: [-2, -2]
        class: -1
      - name: r
        x: [0, 0]
        class: 1
      start: {w1: 0, w2: 0, w0: 0}
      update: sign
      at_zero: mistake
      order: restart
      stop: clean_run
      rows: updates
      headings: {w0: b}
      ask: [table, updates]
    answers:
    - |-
      table: |
        example  w1  w2  b
        p        -1  0   1
        q        1   2   0
        p        0   2   1
      updates: 3
    - |-
      table: |
        example  w1  w2  b
        p        -1  0   1
        q        1   2   0
        r        1   2   1
        p        0   2   2
    - |-
      table: |
        example  w1  w2  b
        p        1  0   1
        q        1   2   0
        p        0   2   1
      updates: 1
    - |-
      table: |
        example  w1  example  b
        p        -1  -0   1
      updates: 3
    - |-
      table: |
        example  w1  w2  b
        p        -1  0   1
        q        1   2   0
        p        0   2   1
      updates: -3
    - |-
      table: |
        example  w1  w2  b
        p        -1  0   1
      updates: 3
    - '{}'
  conventions-learned-threshold:
    given: |-
      examples:
      - name: p
        x: [-1, 0]
        class: 1
      - name: q
        x: [-2, -2]
        class: 0
      - name: r
        x: [0, 0]
        class: 1
      start: {w1: 0, w2: 0, w0: 0}
      update: error
      bias_input: -1
      at_zero: negative
      stop: clean_run
      show: before
      columns: [example, weights, sum, output]
      headings: {w0: θ, sum: net, output: y}
      ask: [table, final]
    answers:
    - |-
      table: |
        example  w1  w2  θ   net  y
        p        0   0   0   0    0
        q        -1  0   -1  3    1
        r        1   2   0   0    0
        p        1   2   -1  0    0
        q        0   2   -2  -2   0
        r        0   2   -2  2    1
        p        0   2   -2  2    1
      final: {w1: 0, w2: 2, w0: -2}
    - |-
      table: "example  w1  w2  \u03B8   net  y\np        0   0   0   0    0\nq        -1\
        \  0   -1  3    2\np        1   2   -1  0    0\nq        0   2   -2  -2   0\nr \
        \       0   2   -2  2    1\np        0   2   -2  2    1\n"
      final:
        w1: 1
        w2: 2
        w0: -2
    - |-
      table: "example  w1  w2  \u03B8   net  y\np        0   0   0   0    0\nq        -1\
        \  0   -1  3    1\nr        1   2   0   0    0\np        1   2   1  0    0\nq  \
        \      0   2   -2  -2   0\nr        0   2   -2  2    1\np        0   2   -2  2 \
        \   1\n"
      final:
        w1: 0
        w2: 2
        w0: -2
    - |-
      table: "example  w1  w2  \u03B8   net  y\np        0   0   0   0    0\nq        -1\
        \  0   -1  3    1\nr        1   2   1   0    0\np        1   2   -1  0    0\nq \
        \       0   2   -2  -2   0\nr        0   2   -2  2    1\np        0   2   -2  2\
        \    1\n"
      final:
        w1: 0
        w2: 2
        w0: -2
    - |-
      table: "example  w1  w2  \u03B8   net  y\np        0   0   0   0    0\nq        -1\
        \  0   -1  3    1\nr        1   2   0   0    0\np        1   2   -1  0    0\nq \
        \       0   2   -2  -2   0\nr        0   2   -2  2    1\np        0   2   -2  2\
        \    1\n"
      final:
        w1: -0
        w2: -2
        w0: 2
  conventions-batch:
    given: |-
      examples:
      - name: p
        x: [-1, 0]
        class: 1
      - name: q
        x: [-2, -2]
        class: -1
      - name: r
        x: [0, 0]
        class: 1
      start: {w0: 0, w1: 0, w2: 0}
      update: sign
      at_zero: zero
      dead_band: 0.5
      mode: batch
      rows: epochs
    answers:
    - |-
      table: |
        w0  w1  w2
        1   1   2
        2   0   2
        2   0   2
    - |-
      table: |
        w0  w1  w2
        1   1   2
        2   0   2
  tutorial-q1b:
    given: |-
      examples:
      - name: a
        x: [0, 1]
        class: -1
      - name: b
        x: [2, 0]
        class: -1
      - name: c
        x: [1, 1]
        class: 1
      start: {w0: -0.5, w1: 0, w2: 1}
      update: error
      headings: {sum: Prediction, output: Rounded}
  threshold:
    given: |-
      examples: [{name: a, x: [1, 2], class: 1}, {name: b, x: [2, -1], class: -1}]
      start: {w0: 1, w1: 1, w2: -1}
      update: sign
      threshold: 3
    answers:
    - |-
      table: |
        example sum output action w0 w1 w2
        a -3 -1 add 2 2 1
        b 5 1 subtract 1 0 2
    - |-
      table: |
        example  sum  output  example    w0  w1  example
        a        0    -1      add       2   2   1
        b        5    1       subtract  1   0   2
        a        5    1       none      1   0   2
        b        -1   -1      none      1   0   2
  batch:
    given: |-
      examples: [{name: a, x: [1, 2], class: 1}, {name: b, x: [2, -1], class: -1}]
      start: {w0: 1, w1: 1, w2: -1}
      update: sign
      mode: batch
      at_zero: negative
    answers:
    - |-
      table: |
        example sum output action w0 w1 w2
        a 0 -1 add 2 2 1
        b 4 1 subtract 0 0 2
  variant-1:
    generate: '{}'
  variant-2:
    generate: '{}'
  variant-3:
    generate: '{}'
  other-settings:
    generate: '{examples: 3}'
    given: '{update: error, bias_input: -1, rate: 1/2, ask: [table, final, updates]}'
  normalised:
    given: |-
      examples:
        - {name: a, x: [1, 2], class: 1}
        - {name: b, x: [2, -1], class: -1}
      start: {w0: 0, w1: 1, w2: -1}
      update: sign
      normalise: true
    answers:
    - |-
      table: |
        example sum w0 w1 w2
        a -1 1 2 1
        b 4 0 0 2
        a 4 0 0 2
        b -2 0 0 2
  lms:
    given: |-
      examples:
        - {name: a, x: [1, 2], class: 1}
        - {name: b, x: [2, -1], class: -1}
      start: {w0: 0, w1: 1, w2: -1}
      update: lms
      rate: 0.1
      stop: {epochs: 2}
      tolerance: 0.01
      columns: [example, sum, error, changes, weights]
      ask: [table, final]
    answers:
    - |-
      table: |
        example sum error dw0 dw1 dw2 w0 w1 w2
        a -1 2 0.2 0.2 0.4 0.2 1.2 -0.6
        b 3.2 -2 -0.2 -0.4 0.2 0 0.8 -0.4
        a 0 1 0.1 0.1 0.2 0.1 0.9 -0.2
        b 2.1 -3.1 -0.31 -0.62 0.31 -0.21 0.28 0.11
      final: {w0: -0.21, w1: 0.28, w2: 0.11}
  hebb:
    given: |-
      examples:
        - {name: a, x: [1, 1], class: 1}
        - {name: b, x: [1, -1], class: -1}
        - {name: c, x: [-1, 1], class: -1}
        - {name: d, x: [-1, -1], class: -1}
      start: {w0: 0, w1: 0, w2: 0}
      update: hebb
      stop: {epochs: 1}
    answers:
    - |-
      table: |
        example w0 w1 w2
        a 1 1 1
        b 0 0 2
        c -1 1 1
        d -1 1 1
