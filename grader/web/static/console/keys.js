// A key activates the control that names it in `aria-keyshortcuts`.

import { tabStorage } from "../storage.js";
import { isBusy } from "./forms.js";

const TEXT_CONTROLS = "textarea, select, input:not([type=checkbox], [type=radio])";
const STORAGE_KEY = "console shortcuts";

/** @param {KeyboardEvent} event */
export function handleKey(event) {
  const { target, key } = event;
  if (!(target instanceof HTMLElement) || event.altKey || event.isComposing || target.closest("dialog")) return;
  if (key === "Escape") return target.closest("form") && document.querySelector("h1")?.focus({ preventScroll: true });
  const hasModifier = event.ctrlKey || event.metaKey;
  if (!hasModifier && isHandledByTarget(key, target)) return;
  const shortcut = `${hasModifier ? "Control+" : ""}${key.length === 1 ? key.toUpperCase() : key}`;
  const control = [...document.querySelectorAll("[aria-keyshortcuts]")].find(({ ariaKeyShortcuts }) =>
    ariaKeyShortcuts?.split(" ").includes(shortcut),
  );
  if (!(control instanceof HTMLElement) || (shortcut.length === 1 && tabStorage.get(STORAGE_KEY) === "off")) return;
  // A held key, or one that was meant for the next page, must not act on what nobody has read.
  if (event.repeat || isBusy()) return event.preventDefault();
  if (control instanceof HTMLInputElement && /\d/.test(key)) {
    // The digit is then typed into the field.
    control.focus();
    return control.select();
  }
  event.preventDefault();
  if (control.matches(TEXT_CONTROLS)) control.focus();
  else control.click();
}

/** @param {string} key @param {HTMLElement} target */
function isHandledByTarget(key, target) {
  if (target.matches("[inputmode=decimal]")) return !/^[a-z]$|^Enter$/i.test(key);
  return target.matches(TEXT_CONTROLS) || (key === "Enter" && target.matches("a, button, summary"));
}

/** Connects the checkbox that switches single keys off, as users of speech input need. */
export function restoreShortcutSetting() {
  const checkbox = document.getElementById("shortcuts");
  if (!(checkbox instanceof HTMLInputElement)) return;
  checkbox.checked = tabStorage.get(STORAGE_KEY) !== "off";
  checkbox.onchange = () => tabStorage.set(STORAGE_KEY, checkbox.checked ? null : "off");
}
