"""Symbolic differentiation."""

from grader.toolkit.algebra.terms import Term, fold_term, make_call, make_number

_ZERO, _ONE, _TWO = map(make_number, range(3))


def differentiate_term(root: Term, variable: str) -> Term:
    """Return the partial derivative of `root`. At 0, the derivatives of `abs` and `relu` are 0."""

    def differentiate_node(term: Term, derivatives: list[Term]) -> Term:
        return _ONE if term.value == variable else apply_derivative_rule(term, derivatives)

    return fold_term(root, differentiate_node)


def apply_derivative_rule(term: Term, derivatives: list[Term]) -> Term:
    """Return the derivative of `term`, given the `derivatives` of its operands."""
    if all(derivative.value == 0 for derivative in derivatives):
        return _ZERO
    if len(derivatives) == 1:
        return _differentiate_function(term, *term.operands, *derivatives)
    (u, v), (du, dv) = term.operands, derivatives
    match term.operator:
        case "+":
            return du + dv
        case "-":
            return du - dv
        case "*":
            return du * v + u * dv
        case "/":
            return du / v if dv.value == 0 else (du * v - u * dv) / v**_TWO
        case "^":
            logarithm = _ONE if u.operator == "e" else make_call("ln", u)
            return v * u ** (v - _ONE) * du + term * logarithm * dv
    is_u_selected = make_call("sign", make_call("relu", u - v if term.operator == "max" else v - u))
    return dv + is_u_selected * (du - dv)


def _differentiate_function(term: Term, u: Term, du: Term) -> Term:
    return {
        "neg": -du,
        "exp": term * du,
        "ln": du / u,
        "sqrt": du / (_TWO * term),
        "abs": make_call("sign", u) * du,
        "tanh": (_ONE - term**_TWO) * du,
        "sigmoid": term * (_ONE - term) * du,
        "relu": make_call("sign", term) * du,
        "sign": _ZERO,
    }[term.operator]
