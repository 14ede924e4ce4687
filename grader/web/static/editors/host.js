// Loads the editor of a question, and connects it to the previews.

import { createElement } from "../dom.js";

/** @import { AnswerForm } from "../form/answer-form.js" */
/** @import { Feedback, Query, QuestionData, Responses, SendRequest } from "../types.js" */
/** @import { Editor, EditorOptions, NetInputs } from "./types.js" */

export class EditorHost {
  // An editor's own controls are not fields of the answer.
  element = createElement("div", { class: "editor", input: (event) => event.stopPropagation() });
  #form;
  /** @type {Promise<Editor | void>} */
  #editor;
  /** @type {NetInputs} */
  #inputs = [];
  /** The width in the last request. */
  #width = 0;

  /** @param {EditorOptions} options @param {QuestionData} question @param {AnswerForm} form @param {SendRequest} sendRequest */
  constructor(options, question, form, sendRequest) {
    this.#form = form;
    const refresh = async (inputs = this.#inputs) => {
      this.#inputs = inputs;
      const value = form.getValue();
      const query = { exercise: question.id, problem: question.problem, unedited: "true", ...this.getQuery() };
      this.element.ariaBusy = "true";
      // The next edit reports a failure, and retries.
      const preview = await sendRequest("preview", value, query).catch(() => null);
      this.element.ariaBusy = null;
      if (preview && inputs === this.#inputs) this.showPreview(preview, value);
    };
    const fitWidth = () => this.#width && Math.abs(this.element.clientWidth - this.#width) > 24 && refresh();
    if (options.type === "net") new ResizeObserver(fitWidth).observe(this.element);
    this.element.ariaBusy = "true";
    this.#editor = import(`./${options.type}-editor.js`).then(
      (module) => this.element.appendChild(new module.default(options, { form, outline: question.outline, refresh })),
      // Without a connection, the form still works.
      () => this.element.remove(),
    );
    this.#editor.then(() => (this.element.ariaBusy = null));
  }

  /** @returns {Query} */
  getQuery() {
    if (!this.element.parentNode) return {};
    this.#width = this.element.clientWidth;
    return { editor: JSON.stringify({ width: this.#width, inputs: this.#inputs }) };
  }

  /** @param {Responses["preview"]} preview */
  async showPreview(preview, value = this.#form.getValue()) {
    const editor = await this.#editor;
    if (this.#form.hasValue(value)) editor?.show(preview.editor);
  }

  /** @param {Feedback} feedback */
  async showResult({ findings }) {
    const inputs = findings?.find((finding) => finding.inputs)?.inputs;
    if (inputs) (await this.#editor)?.showCounterexample?.(inputs);
  }
}
