// Shows how the answer is read while it is typed. The same request saves the draft.

import { getErrorMessage, RequestError } from "../api.js";
import { createElement, renderInlineCode, renderTrustedHtml } from "../dom.js";
import { FieldFindings } from "./findings.js";

/** @import { FormValue, Responses } from "../types.js" */
/** @import { AnswerInput } from "./answer-input.js" */

const RETRY_DELAY_MS = 3000;

/**
 * @param {AnswerInput} input @param {(answer: FormValue) => Promise<Responses["preview"]>} postAnswer
 * @param {() => boolean} hasResult Whether a result already lists the findings of the current answer.
 */
export function createPreview(input, postAnswer, hasResult) {
  const element = createElement("div", { class: "reading" });
  const findings = new FieldFindings("unread", element);
  let timer = 0;
  let isPending = false;

  /** @param {number} delayMs */
  function scheduleUpdate(delayMs) {
    clearTimeout(timer);
    timer = setTimeout(updatePreview, delayMs);
    element.ariaBusy = "true";
  }

  async function updatePreview() {
    clearTimeout(timer);
    timer = 0;
    element.ariaBusy = "true";
    // On a slow connection, a request for each keystroke would build a backlog.
    if (isPending) return;
    isPending = true;
    const answer = input.form.getValue();
    try {
      const response = await postAnswer(answer);
      if (!input.form.hasValue(answer)) return scheduleUpdate(0);
      // The page keeps its height while the answer is briefly unreadable.
      element.style.minHeight = answer && !response.html && !hasResult() ? `${element.offsetHeight}px` : "";
      element.replaceChildren(...(response.html ? [renderTrustedHtml(response.html)] : []));
      findings.show(hasResult() ? [] : response.findings, input.form);
      input.showPreview(response);
    } catch (error) {
      element.replaceChildren(createElement("p", { class: "refused" }, ...renderInlineCode(getErrorMessage(error))));
      if (error instanceof RequestError && error.isRetryable) scheduleUpdate(RETRY_DELAY_MS);
      else if (!input.form.hasValue(answer)) scheduleUpdate(0);
    } finally {
      isPending = false;
      if (!timer) element.ariaBusy = null;
    }
  }

  /** A result lists the same findings, and takes the space that was kept. */
  function clearFindings() {
    findings.clear();
    element.style.minHeight = "";
  }

  return { element, clearFindings, scheduleUpdate, updatePreview };
}
