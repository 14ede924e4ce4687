// Keeps what is typed in a form with `data-draft="KEY"` until the server has accepted it.

import { browserStorage } from "../storage.js";

/** @param {HTMLFormElement} form */
const getStorageKey = (form) => `console draft ${form.dataset.draft}`;

/**
 * Hidden fields are left out, since they describe the page and not what was typed.
 * @param {HTMLFormElement} form
 * @returns {NodeListOf<HTMLInputElement>}
 */
const listControls = (form) =>
  form.querySelectorAll("textarea[name], select[name], input[name]:not([type=hidden], [type=file])");

/** @param {HTMLInputElement} control */
const isToggle = (control) => control.type === "checkbox" || control.type === "radio";

/** @param {HTMLFormElement | null} form */
export function saveDraft(form) {
  if (!form?.dataset.draft) return;
  const controls = [...listControls(form)].filter((control) => !isToggle(control) || control.checked);
  browserStorage.set(getStorageKey(form), JSON.stringify(controls.map(({ name, value }) => [name, value])));
}

/** @param {HTMLFormElement} form */
export function deleteDraft(form) {
  if (form.dataset.draft) browserStorage.set(getStorageKey(form), null);
  form.classList.remove("has-draft");
}

/** @param {Element} root */
export function restoreDrafts(root) {
  for (const form of root.querySelectorAll("form")) {
    const draft = form.dataset.draft && browserStorage.get(getStorageKey(form));
    if (!draft) continue;
    const fields = new URLSearchParams(JSON.parse(draft));
    for (const control of listControls(form)) {
      if (isToggle(control)) control.checked = fields.has(control.name, control.value);
      else control.value = fields.get(control.name) ?? control.value;
    }
    form.classList.add("has-draft");
  }
}
