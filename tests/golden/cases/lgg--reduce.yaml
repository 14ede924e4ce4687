criteria: [shorter, reduced]
problems:
  example:
    given: 'clause: hub(X) :- road(X, Y), road(Y, X), road(X, Z), road(W, X), port(Y)'
    answers:
    - 'clause: hub(x) :- road(x, y), road(y, x), port(y)'
    - 'clause: hub(X) :- road(X, Y), road(Y, X), road(X, Z), port(Y)'
    - 'clause: hub(X) :- road(X, Y), road(Y, X), road(X, Z), road(W, X), port(Y)'
    - "{clause: 'hub(X) :- road(X, Y), road(Y, X), port(Y)'}"
    - '{}'
  ilp-hub:
    given: "{clause: 'hub(X) :- road(X, U), road(X, Y), road(V, X), road(Y, X), port(Y), road(U, W)'}"
    answers:
    - 'clause: hub(X) :- road(X, Y), road(Y, X), port(Y), road(V, X)'
    - 'clause: hub(X) :- road(X, Y), port(Y)'
  variant-1:
    generate: '{}'
  variant-2:
    generate: '{}'
  variant-3:
    generate: '{}'
  other-settings:
    generate: '{redundant: 2}'
