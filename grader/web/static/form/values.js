// Inspects form values. A draft may have been saved for another shape.

/** @import { FormObject, FormValue } from "../types.js" */

/** @type {(value: FormValue) => FormValue[]} */
export const asList = (value) => (Array.isArray(value) ? value : []);

/** @type {(value: FormValue) => FormObject} */
export const asObject = (value) => (typeof value === "string" || Array.isArray(value) ? {} : value);

/**
 * Returns the texts of `value` that `shown` lacks.
 * @param {FormValue} value @param {FormValue} shown
 */
export function findMissingTexts(value, shown) {
  const remaining = Map.groupBy(listTexts(shown), String);
  return listTexts(value).filter((text) => !remaining.get(text)?.pop());
}

/** @type {(value: FormValue) => string[]} */
function listTexts(value) {
  if (typeof value === "string") return value.trim() ? [value.trim()] : [];
  if (Array.isArray(value)) return value.flatMap(listTexts);
  return listTexts([value.value ?? "", ...(value.pairs ?? []).map((pair) => pair[1])]);
}
