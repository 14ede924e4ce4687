"""Perceptron learning straight from its definition, on fractions, sharing nothing with the plugin."""

from fractions import Fraction
from itertools import count

MAX_STEPS = 150


def simulate_trace(given, mistake=None):
    """Return the rows, the final weights and the number of updates, or None after `MAX_STEPS`.

    `mistake` is (row, weight, amount): the student adds the amount to a weight in that row, and continues.
    """
    examples, order, stop = given["examples"], given.get("order", "cyclic"), given.get("stop")
    names = [example["name"] for example in examples]
    listed_order = isinstance(order, list)
    sequence = [names.index(name) for name in order] if listed_order else range(len(names))
    stop = stop or (None if listed_order else "separated" if order == "any" else "clean_epoch")
    is_batch, row_unit = given.get("mode") == "batch", given.get("rows", "steps")
    weights = {name: Fraction(value) for name, value in given["start"].items()}
    rows, correct_names, pending_update, position, epoch_count, update_count = [], [], None, 0, 0, 0
    before, is_clean_epoch = dict(weights), True
    for step in count(1):
        if stop == "separated" and all(
            classify_example(given, weights, other)[1] == other["class"] for other in examples
        ):
            break
        if step > MAX_STEPS:
            return None
        example = examples[sequence[position]]
        total, output = classify_example(given, weights, example)
        error = example["class"] - output
        rule, sign = given["update"], get_sign(error)
        multiple = {"error": error, "lms": error, "sign": sign, "hebb": example["class"]}[rule]
        changes = {
            name: Fraction(given.get("rate", 1)) * multiple * x
            for name, x in get_inputs(given, example).items()
        }
        if error or rule in ("lms", "hebb"):
            pending_update = pending_update or dict.fromkeys(weights, 0)
            pending_update = {name: pending_update[name] + changes[name] for name in weights}
        correct_names, is_clean_epoch = (
            ([], False) if error else ([*correct_names, example["name"]], is_clean_epoch)
        )
        position = 0 if error and order == "restart" else (position + 1) % len(sequence)
        ends_epoch = position % len(names) == 0
        epoch_count += ends_epoch
        is_updated = pending_update is not None and (ends_epoch or not is_batch)
        if is_updated:
            weights = {name: weights[name] + pending_update[name] for name in weights}
            pending_update, correct_names, update_count = None, [], update_count + 1
        stops = (
            (listed_order and step == len(sequence))
            or stop in ({"steps": step}, {"epochs": epoch_count})
            or (stop == "clean_run" and set(correct_names) == set(names))
            or (stop == "clean_epoch" and ends_epoch and is_clean_epoch and set(correct_names) == set(names))
            or (
                stop == "separated"
                and all(classify_example(given, weights, other)[1] == other["class"] for other in examples)
            )
        )
        if {"steps": True, "updates": is_updated, "epochs": ends_epoch or stops}[row_unit]:
            if mistake and mistake[0] == len(rows):
                weights = weights | {mistake[1]: weights[mistake[1]] + mistake[2]}
            action = {1: "add", -1: "subtract", 0: "none"}[
                abs(sign) if given.get("normalise") else get_sign(multiple)
            ]
            shown = before if given.get("show") == "before" else weights
            rows.append(
                {"example": example["name"], "sum": total, "output": output, "action": action, **shown}
            )
            if {"error", "changes"} & set(given.get("columns", ())):
                rows[-1] |= {"error": error} | {f"d{name}": value for name, value in changes.items()}
            before = dict(weights)
        is_clean_epoch |= ends_epoch
        if (stops and stop != "separated") or (listed_order and step == len(sequence)):
            break
    return rows, weights, update_count


def get_inputs(given, example):
    x = {f"w{index}": Fraction(value) for index, value in enumerate(example["x"], 1)}
    constant = given.get("bias_input", 1)
    return x if constant == "none" else x | {"w0": constant}


def classify_example(given, weights, example):
    off, on = given.get("values", [-1, 1])
    total = sum(weights[name] * x for name, x in get_inputs(given, example).items())
    wrong = off if example["class"] == on else on
    if given.get("update") == "lms":
        return total, total
    if given.get("normalise"):
        total *= 1 if example["class"] == on else -1
        return total, example["class"] if total > 0 else wrong
    margin = total - Fraction(given.get("threshold", 0))
    if abs(margin) > Fraction(given.get("dead_band", 0)):
        return total, on if margin > 0 else off
    return total, {"positive": on, "negative": off, "mistake": wrong, "zero": 0}[
        given.get("at_zero", "positive")
    ]


def get_sign(number):
    return (number > 0) - (number < 0)


def format_table(rows):
    lines = [list(rows[0]), *(map(str, row.values()) for row in rows)]
    return "".join(" ".join(line) + "\n" for line in lines)


def generate_given(rng):
    """Return a random combination of settings that has a meaning."""
    input_count, off = rng.randint(1, 3), rng.choice([0, -1])
    points = sorted(
        {tuple(rng.choice([-2, -1, 0, 1, 2, Fraction(1, 2)]) for _ in range(input_count)) for _ in range(4)}
    )
    rng.shuffle(points)
    examples = [
        {"name": "abcd"[index], "x": [str(v) for v in x], "class": 1 if sum(x) > x[0] / 2 else off}
        for index, x in enumerate(points)
    ]
    constant, mode = rng.choice([1, 1, -1, "none"]), rng.choice(["online", "online", "batch"])
    listed_order = [rng.choice(examples)["name"] for _ in range(rng.randint(1, 9))]
    order = rng.choice(["cyclic", "cyclic", listed_order] + ["restart", "any"] * (mode == "online"))
    rows = rng.choice(["steps", "steps", "updates"] + ["epochs"] * (order != "any"))
    given = {
        "examples": examples,
        "values": [off, 1],
        "start": {
            f"w{i}": str(Fraction(rng.randint(-4, 4), 2)) for i in range(constant == "none", input_count + 1)
        },
        "update": rng.choice(["error", "sign"]),
        "rate": rng.choice(["1", "1", "0.5", "1/3"]),
        "bias_input": constant,
        "threshold": rng.choice(["0", "0", "0.4", "1"]),
        "at_zero": rng.choice(["positive", "negative", "mistake"] + ["zero"] * (off == -1)),
        "mode": mode,
        "order": order,
        "rows": rows,
        "show": rng.choice(["after", "before"]),
        "ask": ["table", "final", "updates"],
    }
    if given["at_zero"] == "zero":
        given["dead_band"] = rng.choice(["0", "0.5"])
    counted_stops = [{"steps": rng.randint(1, 12)}, {"epochs": rng.randint(1, 3)}]
    if order != "any" and (order is not listed_order or rng.random() < 0.3):
        given["stop"] = rng.choice(
            ["clean_epoch", "clean_run", "separated", *counted_stops][order is listed_order :]
        )
    if rows == "steps" or (rows == "updates" and mode == "online"):
        extra = [name for name in ("example", "sum", "output", "action") if rng.random() < 0.5]
        given["columns"] = ["weights", *extra, *["example"] * (order == "any")]
    return given


def generate_rule_given(rng, rule):
    """Return random settings for `rule`: `normalise`, `lms`, `hebb`, or `columns` for the other two rules."""
    while (given := generate_given(rng))["order"] in ("restart", "any") or given["rows"] == "updates":
        pass
    if rule == "normalise":
        given = {
            key: value for key, value in given.items() if key not in ("at_zero", "dead_band", "threshold")
        }
        given |= {"update": "sign", "normalise": True}
    elif rule != "columns":
        given |= {"update": rule, "stop": rng.choice([{"steps": rng.randint(3, 9)}, {"epochs": 2}])}
    if given["rows"] == "steps":
        extra = [name for name in ("error", "changes") if rng.random() < 0.5]
        given["columns"] += extra or ["changes"] * (rule == "columns")
    return given


def simulate_multiclass(given, mistake=None):
    """Return the rows, the final weights and the number of updates, or None after `MAX_STEPS`.

    The classes must sort as plain text. `mistake` is (row, class, index, amount), as in `simulate_trace`.
    """
    examples, stop = given["examples"], given.get("stop", "clean_epoch")
    classes = sorted({example["class"] for example in examples})
    zeros = [0] * (len(examples[0]["x"]) + 1)
    weights = {label: [Fraction(w) for w in given.get("start", {}).get(label, zeros)] for label in classes}

    def predict_class(example):
        sums = {
            label: w[0] + sum(a * Fraction(b) for a, b in zip(w[1:], example["x"], strict=True))
            for label, w in weights.items()
        }
        return sums, max(classes[:: -1 if given.get("ties") == "last" else 1], key=sums.get)

    rows, mistakes = [], []
    while len(rows) <= MAX_STEPS:
        has_clean_run = len(rows) >= len(examples) and not any(mistakes[-len(examples) :])
        if (
            stop in ({"steps": len(rows)}, {"epochs": len(rows) / len(examples)})
            or (stop == "clean_run" and has_clean_run)
            or (stop == "clean_epoch" and has_clean_run and len(rows) % len(examples) == 0)
            or (stop == "separated" and all(predict_class(other)[1] == other["class"] for other in examples))
        ):
            final = {label: {f"w{index}": w for index, w in enumerate(weights[label])} for label in classes}
            return rows, final, sum(mistakes)
        example = examples[len(rows) % len(examples)]
        sums, output = predict_class(example)
        mistakes.append(output != example["class"])
        for index, x in enumerate([1, *example["x"]]):
            weights[example["class"]][index] += Fraction(given.get("rate", 1)) * Fraction(x)
            weights[output][index] -= Fraction(given.get("rate", 1)) * Fraction(x)
        if mistake and mistake[0] == len(rows):
            weights[mistake[1]][mistake[2]] += mistake[3]
        row = {
            "example": example["name"],
            **{f"sum({label})": sums[label] for label in classes},
            "output": output,
        }
        rows.append(
            row | {f"w{index}({label})": w for label in classes for index, w in enumerate(weights[label])}
        )
    return None
