// Lets a marker enter one exam script after another without leaving the keyboard.

/** @param {ParentNode} root @returns {HTMLInputElement[]} */
const listFields = (root) => [...root.querySelectorAll("input")].filter((input) => input.type !== "hidden");

export function focusScriptForm() {
  const form = document.querySelector(".script-form");
  if (form) selectField(listFields(form)[0]);
}

/** @param {KeyboardEvent} event */
export function handleScriptKey(event) {
  const { target, key } = event;
  if (key !== "Enter" || event.ctrlKey || event.metaKey || !(target instanceof HTMLInputElement)) return;
  const form = target.form;
  if (!form?.matches(".script-form")) return;
  event.preventDefault();
  if (event.repeat) return;
  const fields = listFields(form);
  const index = fields.indexOf(target) + (event.shiftKey ? -1 : 1);
  if (index === fields.length) form.requestSubmit();
  else selectField(fields[index]);
}

/** @param {HTMLInputElement | undefined} field */
function selectField(field) {
  field?.focus();
  field?.select();
}
