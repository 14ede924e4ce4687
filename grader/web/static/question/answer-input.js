// Connects the form of one answer to the server: pastes, previews and results.

import { getErrorMessage } from "../api.js";
import { createElement } from "../dom.js";
import { EditorHost } from "../editors/host.js";
import { AnswerForm } from "../form/answer-form.js";
import { translate } from "../translate.js";

/** @import { Feedback, FormContext, FormValue, QuestionData, Responses, SendRequest } from "../types.js" */

export class AnswerInput {
  #sendRequest;
  #editor;
  /** @type {Promise<unknown> | undefined} */
  #lastPaste;

  /**
   * @param {QuestionData} question @param {FormValue} value @param {HTMLElement} prompt The rendered `question.html`.
   * @param {SendRequest} sendRequest @param {() => void} onEdit Called after each change by the student.
   */
  constructor(question, value, prompt, sendRequest, onEdit) {
    this.#sendRequest = sendRequest;
    this.form = new AnswerForm(question.outline, value, this.#parseTable, prompt);
    this.#editor = question.editor && new EditorHost(question.editor, question, this.form, sendRequest);
    const editor = this.#editor?.element ?? false;
    this.element = createElement("div", { class: "fields", input: onEdit }, editor, this.form.element);
  }

  /** Resolves when the edits that need the server, such as a paste, are in the form. */
  async waitForEdits() {
    await this.#lastPaste;
  }

  getPreviewQuery() {
    return this.#editor?.getQuery();
  }

  /**
   * Receives the preview of the current value.
   * @param {Responses["preview"]} preview
   */
  showPreview(preview) {
    this.form.offerFormValue(preview.tree ?? null);
    this.#editor?.showPreview(preview);
  }

  /**
   * Receives each result. `isCurrent` is false if the form holds another value than the graded one.
   * @param {Feedback} feedback @param {boolean} isCurrent
   */
  showResult(feedback, isCurrent) {
    if (isCurrent) this.#editor?.showResult(feedback);
  }

  /** @type {FormContext["parseTable"]} */
  #parseTable = (request) => {
    const response = this.#sendRequest("paste", request).catch((error) => ({
      refusal: `${translate("Nothing was pasted.")} ${getErrorMessage(error)}`,
    }));
    this.#lastPaste = response;
    return response;
  };
}
