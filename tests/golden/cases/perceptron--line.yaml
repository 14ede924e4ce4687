criteria: [side, form]
problems:
  example:
    given: 'unit: {weights: [3, -2], threshold: 1}'
    answers:
    - '{fires_when: 3 x1 - 2 x2 >= 1}'
    - '{fires_when: x2 < 1.5 x1 - 0.5}'
    - '{fires_when: x2 >= 1.5 x1 - 0.5}'
    - '{fires_when: 3 x1 - 2 x2 <= 1}'
    - '{fires_when: x2 > 1.5 x1 - 0.5}'
    - '{fires_when: x2 <= -1.5 x1 + 0.5}'
    - '{}'
  lecture-line:
    given: '{unit: {weights: [0.9, -0.8], threshold: 0.6}}'
    answers:
    - '{fires_when: x2 <= 1.125 x1 - 0.75}'
    - '{fires_when: x2 >= 1.125 x1 - 0.75}'
  solve-for:
    given: '{unit: {weights: [3, -2], threshold: 1}, solve_for: x1}'
    answers:
    - '{fires_when: 3 x1 - 2 x2 >= 1}'
    - '{fires_when: x1 > 2/3 x2 - 1/3}'
  variant-1:
    generate: '{}'
  variant-2:
    generate: '{}'
  variant-3:
    generate: '{}'
  other-settings:
    generate: '{inputs: 3}'
