// Submits forms: a GET form opens a page, and a POST form calls an action.

import { getErrorMessage } from "../api.js";
import { requestConfirmation } from "../dialog.js";
import { createElement, renderInlineCode } from "../dom.js";
import { deleteDraft } from "./drafts.js";
import { isLoading, loadPage, openPage, requestConsole, showError, showMessage } from "./pages.js";

let isPosting = false;

/** Whether the page on the screen is about to be replaced. A key pressed now is meant for the next one. */
export const isBusy = () => isPosting || isLoading();

/** @param {HTMLFormElement} form @param {HTMLElement | null} submitter */
export async function submitForm(form, submitter) {
  const url = submitter?.getAttribute("formaction") ?? form.getAttribute("action") ?? location.search;
  const fields = [...new FormData(form, submitter)];
  if (form.getAttribute("method") !== "post") {
    const query = new URLSearchParams(url);
    for (const [name, value] of fields) value ? query.set(name, String(value)) : query.delete(name);
    return openPage(`?${query}`).catch(showError);
  }
  const question = submitter?.dataset.confirm;
  if (question && !(await requestConfirmation(question, submitter.textContent))) return;
  if (isBusy()) return;
  isPosting = true;
  form.querySelector("p.form-error")?.remove();
  try {
    const response = await requestConsole(url, await Promise.all(fields.map(encodeField)));
    if (!response.keeps_draft) deleteDraft(form);
    if (response.message) showMessage(response.message, response.is_persistent);
    if (response.download) saveFile(response.download);
    else await (response.url ? openPage(response.url) : loadPage(location.search)).catch(showError);
  } catch (error) {
    const alert = createElement(
      "p",
      { class: "form-error", role: "alert" },
      ...renderInlineCode(getErrorMessage(error)),
    );
    form.append(alert);
    alert.scrollIntoView({ block: "nearest" });
  } finally {
    isPosting = false;
  }
}

/** @param {[string, FormDataEntryValue]} field */
async function encodeField([name, value]) {
  if (typeof value === "string") return [name, value.toWellFormed()];
  return [name, value.name ? { name: value.name, content: (await value.bytes()).toBase64() } : ""];
}

/** @param {{ name: string, content: string }} file */
function saveFile({ name, content }) {
  const href = URL.createObjectURL(new Blob([Uint8Array.fromBase64(content)]));
  createElement("a", { href, download: name }).click();
  URL.revokeObjectURL(href);
}
