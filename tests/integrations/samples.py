"""A small sheet, and synthetic answers to it."""

SHEET = """\
id: week9
title: Gates & <terms>
exercises:
  - id: unit
    kind: perceptron/weights
    points: 2
    given:
      formula: A and B
    tests:
      # The key is 41, 43 and -83.
      - {name: secret, answer: {weights: [41, 43], bias: -83}, status: correct}
      - {answer: {weights: [1, 1], bias: -1}, status: wrong}
  - id: gate
    kind: mcp/gate
    given: {formula: x1 or x2}
"""
ESSAY_SHEET = SHEET + "  - {id: why, kind: manual, points: 3}\n"
GENERATED_SHEET = (
    "id: week9\nseed: hush-hush\nexercises:\n  - {id: unit, kind: perceptron/weights, generate: {}}\n"
)

GATE = "gate:\n  excite: [x1, x2]\n  threshold: 1\n"
CORRECT = "unit:\n  weights: [1, 1]\n  bias: -2\n" + GATE
WRONG = "unit:\n  weights: [1, 1]\n  bias: -1\n" + GATE
MALFORMED = "unit:\n  weights: [1, 1\n  bias: -2\n" + GATE
NOT_YAML = "%PDF-1.7\n"

INJECTION_STRINGS = [
    "::error::boom",
    "a\\0b",
    "]]><b>&amp;",
    "x\\n::error file=a::boom\\r::stop-commands::x\\n  ::warning::boom",
    "##[error]boom %0A::error::boom",
    "\\e[2J\\u2028::error::boom\\uffff",
    "` <script>boom</script> `` [a](http://example.org) \\n```\\n# boom | www.example.org",
]


def build_injection_answers(text):
    """Return answers that have `text`, in YAML quotes, wherever feedback repeats the student's input."""
    return (
        f'student: "{text}"\n"{text}": 1\nunit:\n  weights: ["{text}", 1]\n  bias: 1\n'
        f'gate:\n  excite: ["{text}"]\n  threshold: 1\nwhy: "{text}"\n'
    )


def write_file(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode())
    return path
