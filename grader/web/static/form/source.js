// The editor for an uploaded answer that a draft of version 0.1.0 holds as text.

import { createButton, createElement } from "../dom.js";
import { translate } from "../translate.js";
import { createTextarea } from "./scalars.js";

/** @import { FormValue, Widget } from "../types.js" */

/** @type {(yaml: string, switchToForm: (value: FormValue) => void) => Widget} */
export function createSourceEditor(yaml, switchToForm) {
  const textarea = createTextarea(yaml, translate("Answer as text"), { class: "source", wrap: "off" });
  /** @type {FormValue} */
  let formValue = "";
  const help = translate("This draft is from an uploaded file. Correct it here, or continue in the form.");
  const button = createButton(translate("Continue in the form"), () => switchToForm(formValue));
  return {
    element: createElement("div", { class: "field" }, createElement("p", { class: "doc" }, help), textarea, button),
    getValue: () => (textarea.value.trim() ? { yaml: textarea.value } : ""),
    findElement: () => textarea,
    offerFormValue(value) {
      formValue = value ?? "";
    },
  };
}
