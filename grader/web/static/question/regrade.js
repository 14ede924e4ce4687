// Lets a student ask about a released mark, and shows the staff's replies.

import { getErrorMessage } from "../api.js";
import { createButton, createElement } from "../dom.js";
import { tabStorage } from "../storage.js";
import { getToken } from "../token.js";
import { translate } from "../translate.js";

/** @import { QuestionData, Regrades, SendRequest } from "../types.js" */

/** @param {QuestionData} question @param {SendRequest} sendRequest @param {boolean} isReadOnly */
export function createRegradePanel(question, sendRequest, isReadOnly) {
  const storageKey = `regrade request ${getToken()} ${location.search} ${question.id}`;
  const thread = createElement("div", { tabindex: -1 });
  const error = createElement("p", { class: "refused", role: "alert" });
  const field = createElement("textarea", { rows: 3, maxlength: 10_000 });
  field.oninput = () => tabStorage.set(storageKey, field.value);
  field.value = tabStorage.get(storageKey) ?? "";
  const sendButton = createButton(translate("Send the request"), sendRegradeRequest, { disabled: isReadOnly });
  const form = createElement(
    "details",
    { hidden: true, open: Boolean(field.value) },
    createElement("summary", {}, translate("Ask about this mark")),
    createElement("label", {}, translate("What should the marker look at again? Your mark may go up or down."), field),
    createElement("div", { class: "actions" }, sendButton),
    error,
  );
  let shownJson = "";

  /** @param {Regrades | undefined} regrades */
  function showRegrades(regrades) {
    form.hidden = !regrades?.may_request;
    const requests = regrades?.requests ?? [];
    if (JSON.stringify(requests) === shownJson) return;
    shownJson = JSON.stringify(requests);
    thread.replaceChildren(
      ...requests.flatMap(({ text, reply }) => [
        renderEntry(translate("Your request"), text),
        reply === null
          ? createElement("p", { class: "muted" }, translate("Sent. The reply will appear here."))
          : renderEntry(translate("The marker’s reply"), reply),
      ]),
    );
  }

  async function sendRegradeRequest() {
    if (sendButton.ariaDisabled) return;
    sendButton.ariaDisabled = "true";
    try {
      showRegrades(await sendRequest("regrade", { text: field.value.toWellFormed() }, { exercise: question.id }));
      [field.value, error.textContent, form.open] = ["", "", false];
      tabStorage.set(storageKey, null);
      thread.focus();
    } catch (cause) {
      error.textContent = getErrorMessage(cause);
    } finally {
      sendButton.ariaDisabled = null;
    }
  }

  return { element: createElement("div", { class: "regrade result" }, thread, form), showRegrades };
}

/** @param {string} heading @param {string} text */
const renderEntry = (heading, text) =>
  createElement("div", { class: "comment" }, createElement("h3", {}, heading), createElement("p", {}, text));
