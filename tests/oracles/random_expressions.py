"""Random expressions, each built twice: as text in the answer notation, and in SymPy."""

import sympy

X, Y = sympy.symbols("x y", real=True)
SMOOTH_FUNCTIONS = {
    "exp({}/9)": lambda u: sympy.exp(u / 9),
    "tanh({})": sympy.tanh,
    "σ({})": lambda u: 1 / (1 + sympy.exp(-u)),
    "log(1 + {}²)": lambda u: sympy.log(1 + u**2),
    "sqrt(2 + {}^2)": lambda u: sympy.sqrt(2 + u**2),
    "2^({}/pi)": lambda u: 2 ** (u / sympy.pi),
}
PIECEWISE_FUNCTIONS = {
    "abs({})": sympy.Abs,
    "relu({})": lambda u: (u + sympy.Abs(u)) / 2,
    "max(1,{})": lambda u: (u + 1 + sympy.Abs(u - 1)) / 2,
    "min({}, y)": lambda u: (u + Y - sympy.Abs(u - Y)) / 2,
}
OPERATORS = {
    "{} + {}": lambda u, v: u + v,
    "{} − {}": lambda u, v: u - v,
    "{} {}": lambda u, v: u * v,
    "{}/(1 + {}^2)": lambda u, v: u / (1 + v**2),
}


def draw_expression(rng, functions, depth):
    """Return the text and the SymPy form of a function that is defined for all real x and y."""
    if not depth:
        number = rng.randint(2, 5)
        return rng.choice([("x", X), ("y", Y), (f"(x - {number})", X - number), (f"({number}y)", number * Y)])
    table = functions if functions and rng.random() < 0.5 else OPERATORS
    template = rng.choice(list(table))
    operands = [draw_expression(rng, functions, rng.randrange(depth)) for _ in range(template.count("{}"))]
    texts, values = zip(*operands, strict=True)
    return f"({template.format(*texts)})", table[template](*values)


def format_expression(expression):
    """Return SymPy's own text, which differs from the answer notation only in the name of e."""
    return str(expression).replace("E", "e")


def evaluate_expression(expression, point):
    values = {symbol: sympy.Rational(point[symbol.name]) for symbol in (X, Y)}
    return expression.subs(values).evalf(70)
