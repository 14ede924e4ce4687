// A confirmation dialog. A sandboxed frame may not call `confirm`.

import { createButton, createElement, createId } from "./dom.js";
import { translate } from "./translate.js";

/**
 * @param {string} question @param {string} acceptLabel @param {...Node} details
 * @returns {Promise<boolean>}
 */
export function requestConfirmation(question, acceptLabel, ...details) {
  const id = createId();
  const dialog = createElement("dialog", { "aria-labelledby": id }, createElement("p", { id }, question), ...details);
  const cancelButton = createButton(translate("Cancel"), () => dialog.close());
  const acceptButton = createButton(acceptLabel, () => dialog.close("yes"), { class: "primary" });
  dialog.append(createElement("div", { class: "actions" }, cancelButton, acceptButton));
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => {
      dialog.remove();
      resolve(dialog.returnValue === "yes");
    };
  });
}
