// The student's own form, for an answer that was written on paper. Its value goes into the form `#entry`.

import { requestJson } from "../api.js";
import { dispatchInput } from "../dom.js";
import { AnswerInput } from "../question/answer-input.js";
import { createPreview } from "../question/preview.js";

/** @import { SendRequest } from "../types.js" */

const PREVIEW_DELAY_MS = 150;

/** @param {HTMLElement} container */
export function mountAnswerEntry(container) {
  const field = /** @type {HTMLTextAreaElement} */ (document.querySelector("#entry [name=value]"));
  const action = field.form?.getAttribute("action") ?? "";
  const prompt = /** @type {HTMLElement} */ (document.getElementById("prompt"));
  const question = JSON.parse(container.dataset.question ?? "");
  const query = { ...Object.fromEntries(new URLSearchParams(action)), problem: question.problem };
  /** @type {SendRequest} */
  const sendRequest = (endpoint, body, extraQuery) => requestJson(endpoint, { ...query, ...extraQuery }, body);
  const input = new AnswerInput(question, JSON.parse(field.value), prompt, sendRequest, () => {
    field.value = JSON.stringify(input.form.getValue());
    dispatchInput(field);
    preview.scheduleUpdate(PREVIEW_DELAY_MS);
  });
  const preview = createPreview(
    input,
    (answer) => sendRequest("preview", answer, input.getPreviewQuery()),
    () => false,
  );
  container.append(input.element, preview.element);
  if (input.form.getValue()) preview.updatePreview();
}
