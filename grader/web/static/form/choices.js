// Radio buttons and checkboxes.

import { createElement, createId } from "../dom.js";
import { asList } from "./values.js";

/**
 * @param {import("../types.js").FormValue} value @param {string} label
 * @param {string[]} options @param {(Node | string)[]} captions @param {string} className
 */
export function createChoices(value, label, options, captions, className, isMultiple = false) {
  const attributes = { type: isMultiple ? "checkbox" : "radio", name: createId() };
  const selected = isMultiple ? asList(value) : [value];
  const inputs = options.map((option) =>
    createElement("input", { ...attributes, value: option, checked: selected.includes(option) }),
  );
  const rows = inputs.map((input, index) => createElement("label", {}, input, captions[index]));
  const element = createElement("div", { class: `choices ${className}`, role: "group", "aria-label": label }, ...rows);
  return {
    element,
    getValue() {
      const checked = inputs.filter((input) => input.checked).map((input) => input.value);
      return isMultiple && checked.length ? checked : (checked[0] ?? "");
    },
    findElement: () => element,
  };
}
