// The visible names of fields.

import { CONTROL_SELECTOR, createElement, createId, renderInlineCode } from "../dom.js";

/**
 * Returns the nodes of `name`, with subscripts.
 * @param {string} name
 */
export function renderName(name) {
  return name.split(/(?<=\b[a-z])(\d+)\b/i).map((part, index) => (index % 2 ? createElement("sub", {}, part) : part));
}

/** @param {{ name: string, label?: string, doc?: string }} field @param {HTMLElement} element */
export function createField({ name, label, doc }, element) {
  const id = createId();
  const isControl = element.matches(CONTROL_SELECTOR);
  const attributes = { class: label ? "label" : "symbol", for: isControl && id };
  const caption = createElement(isControl ? "label" : "legend", attributes, ...(label ? [label] : renderName(name)));
  const help = doc ? createElement("p", { class: "doc", id: `${id}-doc` }, ...renderInlineCode(doc)) : false;
  const field = createElement(isControl ? "div" : "fieldset", { class: "field" }, caption, help, element);
  if (isControl) element.id = id;
  if (help) (isControl ? element : field).setAttribute("aria-describedby", help.id);
  return field;
}
