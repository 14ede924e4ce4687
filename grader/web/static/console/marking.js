// The buttons of the marking form. They only fill in its fields, which the server parses.

import { dispatchInput } from "../dom.js";

/** @param {Element} form @returns {HTMLInputElement[]} */
const listScoreFields = (form) => [...form.querySelectorAll("input")].filter((input) => input.dataset.max);

/** @param {Element} form */
const getCommentField = (form) => /** @type {HTMLTextAreaElement} */ (form.querySelector("[name=comment]"));

/** @param {MouseEvent} event */
export function handleMarkingClick({ target, detail }) {
  const button = target instanceof Element ? target.closest("button") : null;
  const form = button?.closest(".mark-form");
  if (!button || !form) return;
  const { toggle, fill, comment, back } = button.dataset;
  if (back !== undefined) return history.back();
  if (!(toggle || fill || comment)) return;
  for (const field of listScoreFields(form)) {
    const isFull = fill ? fill === "full" : field.value !== field.dataset.max;
    if (fill || field.id === toggle) field.value = isFull ? (field.dataset.max ?? "") : "0";
  }
  if (comment) toggleLine(getCommentField(form), comment);
  dispatchInput(getCommentField(form));
  // After a mouse click, Enter must save and not press this button again.
  if (detail) button.blur();
}

/** @param {HTMLTextAreaElement} field @param {string} line */
function toggleLine(field, line) {
  const lines = field.value.trim() ? field.value.trimEnd().split("\n") : [];
  const otherLines = lines.filter((other) => other.trim() !== line);
  field.value = (otherLines.length < lines.length ? otherLines : [...lines, line]).join("\n");
}

/** Shows which criteria and comments are chosen, and the sum of the points. */
export function updateMarkingForm() {
  const form = document.querySelector(".mark-form:has([name=comment])");
  if (!form) return;
  const fields = listScoreFields(form);
  const lines = getCommentField(form)
    .value.split("\n")
    .map((line) => line.trim());
  for (const button of form.querySelectorAll("button")) {
    const { toggle, comment } = button.dataset;
    if (toggle)
      button.ariaPressed = String(fields.some(({ id, value, dataset }) => id === toggle && value === dataset.max));
    if (comment) button.ariaPressed = String(lines.includes(comment));
  }
  const sum = fields.reduce((total, field) => total + estimateScore(field), 0);
  const hasSum = fields.some(({ value }) => value) && Number.isFinite(sum);
  const output = form.querySelector("output");
  if (output) output.value = `${hasSum ? Number(sum.toFixed(2)) : "–"} / ${output.dataset.max}`;
}

/**
 * Returns NaN for a typed fraction, since it may mean "out of".
 * @param {HTMLInputElement} field
 */
function estimateScore({ value, defaultValue, dataset }) {
  if (value !== dataset.max && value !== defaultValue) return Number(value.replace(",", "."));
  const [numerator, denominator = 1] = value.split("/").map(Number);
  return numerator / denominator;
}
