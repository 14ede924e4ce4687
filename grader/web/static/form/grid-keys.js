// Keyboard navigation in a grid. Enter is a phone's "next" key.

/** @param {Element | null} row */
export const getCells = (row) => [...(row?.querySelectorAll("input") ?? [])];
/** @param {Element | null} row */
export const getControls = (row) => [...getCells(row), ...(row?.querySelectorAll("button") ?? [])];

/** @param {Element} row */
export const isFilled = (row) => getCells(row).some((cell) => cell.value.trim());

/** @param {KeyboardEvent} event */
export function moveFocus(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || event.shiftKey || event.isComposing) return;
  const control = /** @type {HTMLInputElement} */ (event.target);
  const row = /** @type {Element} */ (control.closest("tr"));
  const index = getControls(row).indexOf(control);
  const isButton = control.type === "button";
  const target = {
    ArrowUp: getControls(row.previousElementSibling)[index],
    ArrowDown: getControls(row.nextElementSibling)[index],
    ArrowLeft: !control.selectionStart && getControls(row)[index - 1],
    ArrowRight: (isButton || control.selectionEnd === control.value.length) && getControls(row)[index + 1],
    Enter: !isButton && (getCells(row)[index + 1] ?? getCells(row.nextElementSibling)[0]),
  }[event.key];
  if (!target) return;
  event.preventDefault();
  target.focus();
  if (target instanceof HTMLInputElement) target.select();
}
