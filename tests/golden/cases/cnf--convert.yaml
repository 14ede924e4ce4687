criteria: [answer]
problems:
  example:
    given: 'formula: P -> (Q and not R)'
    answers:
    - '{formula: P and (not Q or R)}'
    - '{formula: P -> (Q and not R)}'
    - '{formula: not P or (Q and not R)}'
    - '{formula: P and (}'
    - '{formula: (not P or Q) and (not P or not R)}'
    - '{}'
  lecture-to-cnf:
    given: '{formula: A -> (B and not C)}'
  dnf:
    given: "{table: '0110', form: dnf}"
    answers:
    - '{formula: (not x1 or x2) and (x1 and not x2)}'
  variant-1:
    generate: '{}'
  variant-2:
    generate: '{}'
  variant-3:
    generate: '{}'
  other-settings:
    generate: '{groups: 2}'
    given: '{form: dnf}'
