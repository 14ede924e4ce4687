"""The text of the golden files: marks without any sentence, and wording without any mark."""

import json
from collections import Counter
from textwrap import indent

EXAMPLES_PER_CODE = 3


def format_marks(problems):
    lines = []
    for problem in problems:
        lines.append(f"== {problem.name}")
        if problem.generate:
            lines.append(f"given: {problem.given}")
        lines.append(f"solved: {problem.answers[0].text}")
        for answer in problem.answers:
            lines += format_result_marks(answer.label, answer.result, answer.criteria)
    return "\n".join(lines) + "\n"


def format_result_marks(label, result, criteria=None):
    heading = f"{label}: {result['status']} {json.dumps(result['score'])}"
    yield f"{heading} {json.dumps(criteria)}" if criteria else heading
    yield from map(format_finding_marks, result["findings"])


def format_finding_marks(finding):
    path = "".join(f"/{key}" for key in finding.get("path", ()))
    witness = json.dumps(finding["witness"], ensure_ascii=False) if "witness" in finding else ""
    return "  " + " ".join(filter(None, (finding["code"], path, witness)))


def format_wording(problems):
    """Every fixed problem and the first generated one in full, then a few messages for each code."""
    generated = [problem for problem in problems if problem.generate]
    sections = []
    for problem in [problem for problem in problems if not problem.generate] + generated[:1]:
        solutions = (answer.result["solution"] for answer in problem.answers if "solution" in answer.result)
        sections.append(f"== {problem.name}: template\n{problem.template}")
        sections.append(f"== {problem.name}: worked solution\n{next(solutions, '')}\n")
    findings = [
        (f"{problem.name}, {answer.label}", finding)
        for problem in problems
        for answer in problem.answers
        for finding in answer.result["findings"]
    ]
    return "\n".join([*sections, *format_messages(findings)])


def format_messages(labelled_findings):
    """The selection depends on codes and witnesses alone, so that rewording changes only the sentences."""
    counts = Counter()
    for label, finding in sorted(labelled_findings, key=lambda pair: pair[1]["code"]):
        group = (finding["code"], *finding.get("witness", ()))
        counts[group] += 1
        if counts[group] <= EXAMPLES_PER_CODE:
            blocks = [
                f"{key}:\n{indent(finding[key], '  ')}\n" for key in ("detail", "spoiler") if key in finding
            ]
            yield f"== {finding['code']} ({label})\n{finding['message']}\n{''.join(blocks)}"


def format_class_marks(records):
    lines = []
    for record in records:
        lines.append(f"== {record['student']}: {json.dumps(record.get('exact'))}")
        lines += map(format_finding_marks, record["findings"])
        for exercise in record["exercises"]:
            lines += format_result_marks(exercise["id"], exercise)
    return "\n".join(lines) + "\n"


def format_class_wording(records):
    findings = [
        (f"{record['student']}, {owner.get('id', 'file')}", finding)
        for record in records
        for owner in (record, *record["exercises"])
        for finding in owner["findings"]
    ]
    return "\n".join(format_messages(findings))
