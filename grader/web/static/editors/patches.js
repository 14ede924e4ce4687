// Reads and changes single fields of a form value, and leaves the rest as it was typed.

import { asList, asObject } from "../form/values.js";

/** @import { FormValue, Outline, Pair, Path } from "../types.js" */
/** @import { Patch } from "./types.js" */

/** @type {(value: FormValue, path: Path) => FormValue} */
export function readField(value, path) {
  const { choice, value: chosen = "", pairs } = asObject(value);
  if (choice) return readField(chosen, path);
  const [step, ...rest] = path;
  if (step === undefined) return value;
  return readField((typeof step === "number" ? asList(value)[step] : new Map(pairs).get(step)) ?? "", rest);
}

/** @type {(outline: Outline, value: FormValue, path: Path, text: string) => FormValue} */
export function writeField(outline, value, path, text) {
  const patch = path.reduceRight((inner, step) => ({ [step]: inner }), /** @type {Patch} */ (text));
  return applyPatch(outline, value, patch);
}

/** @type {(outline: Outline, value: FormValue, patch: Patch) => FormValue} */
export function applyPatch(outline, value, patch) {
  if (typeof patch === "string") return patch;
  if ("inner" in outline) return applyPatch(outline.inner, value, patch);
  if (outline.shape === "one_of") {
    const old = asObject(value);
    const others = new Map(old.others);
    if (old.choice) others.set(old.choice, old.value ?? "");
    const [{ name, value: chosen }] = outline.alternatives.filter(({ value }) => acceptsPatch(value, patch));
    const patched = applyPatch(chosen, others.get(name) ?? "", patch);
    others.delete(name);
    return { choice: name, value: patched, others: [...others] };
  }
  if (Array.isArray(patch)) return patch.join(", ");
  const oldValues = new Map(asObject(value).pairs);
  /** @type {(name: string, child: Outline, childPatch?: Patch) => Pair} */
  const patchPair = (name, child, childPatch) => {
    const old = oldValues.get(name) ?? "";
    return [name, childPatch === undefined ? old : applyPatch(child, old, childPatch)];
  };
  if (patch instanceof Map) {
    if (outline.shape === "map")
      return { pairs: [...patch].map(([name, item]) => patchPair(name, outline.value, item)) };
  } else if (outline.shape === "record") {
    return { pairs: outline.fields.map(({ name, value }) => patchPair(name, value, patch[name])) };
  } else if (outline.shape === "row") {
    return outline.names.map((_, index) => applyPatch(outline.item, "", patch[index] ?? asList(value)[index] ?? ""));
  }
  throw new TypeError(`The patch does not fit the shape ${outline.shape}`);
}

/** @type {(outline: Outline, patch: Patch) => boolean} */
function acceptsPatch(outline, patch) {
  if ("inner" in outline) return acceptsPatch(outline.inner, patch);
  if (Array.isArray(patch)) return outline.shape === "list";
  if (patch instanceof Map) return outline.shape === "map";
  const [key] = Object.keys(patch);
  return outline.shape === "record" ? outline.fields.some(({ name }) => name === key) : outline.shape === "row";
}
