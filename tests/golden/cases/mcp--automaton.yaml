criteria: [language]
problems:
  example:
    given: |-
      alphabet: [a, b]
      start: none
      accept: [two]
      next:
        none: {a: one, b: none}
        one: {a: two, b: none}
        two: {a: two, b: two}
  lecture-automaton:
    given: '{alphabet: [a, b], start: even, accept: [odd], next: {even: {a: odd, b: even}, odd: {a: even, b: odd}}}'
    answers:
    - '{initially: [begin], delay: 1}'
    - '{units: {even_a: {excite: [a, begin, even_b, odd_a], threshold: 2}, even_b: {excite: [b, begin, even_b, odd_a], threshold: 2}, odd_b: {excite: [b, even_a, odd_b], threshold: 2}, y: {excite: [even_a, odd_b], threshold: 1}}, output: y, initially: [begin], delay: 1}'
  last-symbol:
    given: '{alphabet: [a, b], start: p, accept: [q], next: {p: {a: q, b: p}, q: {a: q, b: p}}}'
    answers:
    - '{units: {y: {excite: [a], threshold: 1}}, delay: 0}'
    - '{units: {y: {inhibit: [a], threshold: 0}}, initially: [y], delay: 0}'
    - '{units: {y: {excite: [a], threshold: 1}}, delay: 1}'
    - '{units: {h: {excite: [a], threshold: 1}, y: {excite: [h], inhibit: [b], threshold: 1}}, delay: 1}'
    - '{units: {begin: {excite: [], threshold: 1}, p_a: {excite: [a, begin, p_b, q_b], threshold: 2}, p_b: {excite: [b, begin, p_b, q_b], threshold: 2}, q_a: {excite: [a, p_a, q_a], threshold: 2}, q_b: {excite: [b, p_a, q_a], threshold: 2}, y: {excite: [p_a, q_a], threshold: 1}}, output: y, delay: 1}'
    - '{units: {begin: {inhibit: [], bias: 1}, p_a: {inhibit: [a, begin, p_b, q_b], bias: 2}, p_b: {inhibit: [b, begin, p_b, q_b], bias: 2}, q_a: {inhibit: [a, p_a, q_a], bias: 2}, q_b: {inhibit: [b, p_a, q_a], bias: 2}, y: {inhibit: [p_a, q_a], bias: 1}}, output: y, initially: [begin], delay: 1}'
    - '{units: {begin: {excite: [], threshold: 1}, p_a: {excite: [a, begin, p_b, q_b], threshold: 2}, p_b: {excite: [b, begin, p_b, q_b], threshold: 2}, q_a: {excite: [a, p_a, q_a], threshold: 2}, q_b: {excite: [b, p_a], threshold: 2}, y: {excite: [p_a, q_a], threshold: 1}}, output: y, initially: [begin], delay: -1}'
    - '{units: {begin: {excite: [], threshold: 1}, p_a: {excite: [a, begin, p_b, q_b], threshold: 2}, q_a: {excite: [a, p_a, q_a], threshold: 2}, q_b: {excite: [b, p_a, q_a], threshold: 2}, y: {excite: [p_a, q_a], threshold: 1}}, output: y, initially: [begin], delay: 1}'
    - '{units: {begin: {excite: [], threshold: 1}, p_a: {excite: [a, begin, p_b, q_b], threshold: 2}, p_b: {excite: [b, begin, p_b, q_b], threshold: 2}, q_a: {excite: [a, p_a, q_a], threshold: 2}, q_b: {excite: [b, p_a, q_a], threshold: 2}}, output: y, initially: [begin], delay: 1}'
    - '{units: {begin: {excite: [], threshold: 1}, p_a: {excite: [a, begin, p_b, q_b], threshold: 2}, p_b: {excite: [b, begin, p_b, q_b], threshold: 2}, q_a: {excite: [p_a, q_a], threshold: 2}, q_b: {excite: [b, p_a, q_a], threshold: 2}, y: {excite: [p_a, q_a], threshold: 1}}, output: y, initially: [x1], delay: 1}'
    - '{units: {begin: {excite: [], threshold: 1}, p_a: {excite: [a, begin, p_b, q_b], threshold: 2}, p_b: {excite: [b, begin, p_b, q_b], threshold: 2}, q_a: {excite: [a, p_a, q_a], threshold: 2}, q_b: {excite: [b, p_a, q_a], threshold: 1}, y: {excite: [p_a, q_a], threshold: 1}}, output: y, initially: [begin], delay: 1}'
  variant-1:
    generate: '{}'
  variant-2:
    generate: '{}'
  variant-3:
    generate: '{}'
  other-settings:
    generate: '{states: 2, symbols: 3}'
