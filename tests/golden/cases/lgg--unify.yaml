criteria: [unifier]
problems:
  example:
    given: "terms: ['route(X, via(Y, Z), Y)', 'route(port(W), via(X, rome), Y)']"
    answers:
    - 'unifier: Y/X, X/port(W), Z/rome'
    - 'unifier: X/port(oslo), Y/X, Z/rome, W/oslo'
    - 'unifier: X/port(W), Y/X, Z/rome, W/Q, Q/W'
    - 'unifier: x/port(W)'
    - 'unifier: none'
  occurs-check:
    given: "terms: ['p(X, X)', 'p(Y, f(Y))']"
    answers:
    - 'unifier: X/Y, Y/f(Y)'
    - 'unifier: X/Y'
  variant-1:
    generate: '{}'
  variant-2:
    generate: '{}'
  other-settings:
    generate: '{bindings: 3, failure_percent: 100}'
