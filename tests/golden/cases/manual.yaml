criteria: []
problems:
  example:
    given: 'solution: No line has 01 and 10 on one side, and 00 and 11 on the other.'
    answers:
    - One line cannot separate them.
    - "''"
  ilp-implication:
    given: '{}'
