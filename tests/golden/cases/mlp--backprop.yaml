criteria: [outputs, gradients, updated]
problems:
  example:
    given: |
      inputs: [x1, x2]
      net:
        units:
          h1: {weights: {x1: 0.4, x2: -0.6}, bias: 0.1}
          h2: {weights: {x1: -0.3, x2: 0.8}, bias: 0.2}
          o: {weights: {h1: 0.7, h2: -0.9}, bias: -0.2}
      activation: sigmoid
      x: [2, 0.5]
      target: [1]
      rate: 0.5
      ask: [outputs, gradients, updated]
      decimals: 4
    answers:
    - '{outputs: {h1: 0.6457, h2: 0.5000, o: 0.4507}, gradients: {o: {weights: {h1: 0.0878, h2: 0.0680}, bias: 0.1360}, h2: {weights: {x1: -0.0612, x2: -0.0153}, bias: -0.0306}, h1: {weights: {x1: 0.0436, x2: 0.0109}, bias: 0.0218}}, updated: {o: {weights: {h1: 0.6561, h2: -0.9340}, bias: -0.2680}, h2: {weights: {x1: -0.2694, x2: 0.8076}, bias: 0.2153}, h1: {weights: {x1: 0.3782, x2: -0.6054}, bias: 0.0891}}}'
    - '{outputs: {h1: 0.6457, h2: 0.5000, o: 0.4507}, gradients: {o: {weights: {h1: -0.3547, h2: -0.2747}, bias: -0.5493}, h2: {weights: {x1: 0.9888, x2: 0.2472}, bias: 0.4944}, h1: {weights: {x1: -0.7691, x2: -0.1923}, bias: -0.3845}}, updated: {o: {weights: {h1: 0.8773, h2: -0.7627}, bias: 0.0747}, h2: {weights: {x1: -0.7944, x2: 0.6764}, bias: -0.0472}, h1: {weights: {x1: 0.7845, x2: -0.5039}, bias: 0.2923}}}'
    - '{outputs: {h1: 0.6457, h2: 0.5000, o: 0.4507}, gradients: {o: {weights: {h1: -0.0878, h2: -0.0680}, bias: -0.1360}, h2: {weights: {x1: 0.0589, x2: 0.0147}, bias: 0.0294}, h1: {weights: {x1: -0.0463, x2: -0.0116}, bias: -0.0231}}, updated: {o: {weights: {h1: 0.7439, h2: -0.8660}, bias: -0.1320}, h2: {weights: {x1: -0.3294, x2: 0.7926}, bias: 0.1853}, h1: {weights: {x1: 0.4231, x2: -0.5942}, bias: 0.1116}}}'
    - '{outputs: {h1: 0.6457, h2: 0.5000, o: 0.4507}, gradients: {o: {weights: {h1: -0.1360, h2: -0.1360}, bias: -0.1360}, h2: {weights: {x1: 0.0306, x2: 0.0306}, bias: 0.0306}, h1: {weights: {x1: -0.0218, x2: -0.0218}, bias: -0.0218}}, updated: {o: {weights: {h1: 0.7680, h2: -0.8320}, bias: -0.1320}, h2: {weights: {x1: -0.3153, x2: 0.7847}, bias: 0.1847}, h1: {weights: {x1: 0.4109, x2: -0.5891}, bias: 0.1109}}}'
    - '{outputs: {h1: 0.6457, h2: 0.5000, o: 0.4507}, gradients: {o: {weights: {h1: -0.0878, h2: -0.0680}, bias: -0.1360}, h2: {weights: {x1: 0.0612, x2: 0.0153}, bias: 0.0306}, h1: {weights: {x1: -0.0436, x2: -0.0109}, bias: -0.0218}}, updated: {o: {weights: {h1: 0.6561, h2: -0.9340}, bias: -0.2680}, h2: {weights: {x1: -0.2694, x2: 0.8076}, bias: 0.2153}, h1: {weights: {x1: 0.3782, x2: -0.6054}, bias: 0.0891}}}'
    - '{outputs: {h1: 0.6994, h2: 0.5000, o: 0.4600}, gradients: {o: {weights: {h1: -0.0938, h2: -0.0671}, bias: -0.1341}, h2: {weights: {x1: 0.0604, x2: 0.0151}, bias: 0.0302}, h1: {weights: {x1: -0.0395, x2: -0.0099}, bias: -0.0197}}, updated: {o: {weights: {h1: 0.7469, h2: -0.8665}, bias: -0.1329}, h2: {weights: {x1: -0.3302, x2: 0.7925}, bias: 0.1849}, h1: {weights: {x1: 0.4197, x2: -0.5951}, bias: 0.1099}}}'
    - 'gradients: {h1: {weights: [0, 0], bias: 0}, h2: {weights: [0], bias: 0}}'
  variant-1:
    generate: '{}'
  softmax:
    given: '{activation: relu, softmax: yes, loss: cross_entropy, ask: [updated]}'
    generate: '{}'
