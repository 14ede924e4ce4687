# One data set, learned four times. Copy the exercise that is nearest to your course, and change its
# settings. `grader kinds perceptron/trace` explains each.
id: conventions
title: Perceptron learning under four conventions
exercises:
  - id: error-rule
    kind: perceptron/trace
    points: 9
    prompt: In this course the update is proportional to the error, and every step is written out.
    given:
      examples: &signed
        - {name: p, x: [-1, 0], class: 1}
        - {name: q, x: [-2, -2], class: -1}
        - {name: r, x: [0, 0], class: 1}
      start: {w0: 0, w1: 0, w2: 0}
      update: error
      rate: 0.25
    tests:
      - name: one slip, carried on, costs one row
        answer:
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
        status: partial
        score: 8
        witness: {row: 2, column: w1}

  - id: mistake-driven
    kind: perceptron/trace
    points: 4
    prompt: >
      In this course a point on the line is a mistake, the search for a mistake starts afresh after each
      update, and only the updates are written down.
    given:
      examples: *signed
      start: {w1: 0, w2: 0, w0: 0}
      update: sign
      at_zero: mistake
      order: restart
      stop: clean_run
      rows: updates
      headings: {w0: b}
      ask: [table, updates]
    tests:
      - answer:
          table: |
            example  w1  w2  b
            p        -1  0   1
            q        1   2   0
            p        0   2   1
          updates: 3
        status: correct
      - name: goes on to the next example instead of starting afresh
        answer:
          table: |
            example  w1  w2  b
            p        -1  0   1
            q        1   2   0
            r        1   2   1
            p        0   2   2
        status: partial
        code: other-convention
        witness: {setting: order}

  - id: learned-threshold
    kind: perceptron/trace
    points: 4
    prompt: >
      In this course the classes are 0 and 1, the unit must exceed a threshold θ that it learns,
      and each row starts with the weights that it uses.
    given:
      examples:
        - {name: p, x: [-1, 0], class: 1}
        - {name: q, x: [-2, -2], class: 0}
        - {name: r, x: [0, 0], class: 1}
      start: {w1: 0, w2: 0, w0: 0}
      update: error
      bias_input: -1
      at_zero: negative
      stop: clean_run
      show: before
      columns: [example, weights, sum, output]
      headings: {w0: θ, sum: net, output: y}
      ask: [table, final]
    tests:
      - answer:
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
        status: correct

  - id: batch
    kind: perceptron/trace
    points: 3
    prompt: >
      In this course the unit is undecided near the line, and the changes of a whole epoch are added up
      before the weights move.
    given:
      examples: *signed
      start: {w0: 0, w1: 0, w2: 0}
      update: sign
      at_zero: zero
      dead_band: 0.5
      mode: batch
      rows: epochs
    tests:
      - answer:
          table: |
            w0  w1  w2
            1   1   2
            2   0   2
            2   0   2
        status: correct
      - name: leaves out the epoch that shows that learning is over
        answer:
          table: |
            w0  w1  w2
            1   1   2
            2   0   2
        status: partial
        code: stopped-early
