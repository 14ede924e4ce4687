// Controls for one value. Numbers are text: `type=number` rejects 1/3, and a keypad lacks a minus.

import { createElement } from "../dom.js";
import { translate } from "../translate.js";

/** @import { Attributes } from "../dom.js" */
/** @import { Control, FormValue, Widget } from "../types.js" */

const VERBATIM = { autocomplete: "off", autocapitalize: "off", autocorrect: "off", spellcheck: "false" };

/** @param {FormValue | undefined} value @param {string} label @param {Attributes} attributes */
export function createInput(value, label, attributes = {}) {
  return setValue(createElement("input", { type: "text", "aria-label": label, ...VERBATIM, ...attributes }), value);
}

/** @param {FormValue} value @param {string} label @param {Attributes} attributes */
export function createTextarea(value, label, attributes = {}) {
  return setValue(createElement("textarea", { rows: 1, "aria-label": label, ...VERBATIM, ...attributes }), value);
}

/** @param {FormValue} value @param {string} label @param {string[]} options @param {string[]} texts */
export function createSelect(value, label, options, texts = options) {
  const elements = ["", ...options].map((option, index) =>
    createElement("option", { value: option }, texts[index - 1] ?? translate("Choose…")),
  );
  return setValue(createElement("select", { "aria-label": label }, ...elements), value);
}

/** @type {(control: Control) => Widget} */
export function wrapControl(control) {
  return { element: control, getValue: () => control.value.trim(), findElement: () => control };
}

/** @type {<T extends Control>(control: T, value: FormValue | undefined) => T} */
function setValue(control, value) {
  control.value = typeof value === "string" ? value : "";
  return control;
}
