// One question, and the state of its answer. Its element fires `answerchanged` and `answersubmitted`.

import { getErrorMessage } from "./api.js";
import { requestConfirmation } from "./dialog.js";
import { createButton, createElement, createId, renderTrustedHtml } from "./dom.js";
import { AnswerInput } from "./question/answer-input.js";
import { createPoster } from "./question/poster.js";
import { createPreview } from "./question/preview.js";
import { Result } from "./question/result.js";
import { translate } from "./translate.js";

/** @import { Draft, Feedback, FormValue, PageMode, QuestionData, SendRequest } from "./types.js" */

const PREVIEW_DEBOUNCE_MS = 70;
// An essay has no preview, so its requests only save the draft.
const ESSAY_DEBOUNCE_MS = 600;

export class Question {
  #input;
  #poster;
  #preview;
  #result;
  #button;
  #mode;
  #isSubmitting = false;
  #notice = createElement("div", { role: "status" });
  /** @type {Feedback} The feedback that is shown. */
  feedback = {};

  /** @param {QuestionData} data @param {SendRequest} sendRequest @param {Draft} draft @param {PageMode} mode */
  constructor(data, sendRequest, draft, mode) {
    this.id = data.id;
    this.data = data;
    this.draft = draft;
    this.#mode = mode;
    const prompt = renderTrustedHtml(data.html);
    this.#input = new AnswerInput(data, draft.load(), prompt, sendRequest, () => this.#handleEdit());
    this.#poster = createPoster(data, sendRequest, draft, this.#input, () => this.#showDraft());
    this.#preview = createPreview(
      this.#input,
      (answer) => this.#poster.postAnswer("preview", answer),
      () => this.isResultCurrent,
    );
    const submitAndShow = () => this.submitAnswer().then(() => this.#revealResult());
    this.#button = createButton(mode === "practice" ? translate("Check") : translate("Submit"), submitAndShow);
    this.#result = new Result(data, sendRequest, this.#input, mode !== "read-only" && this.#button);

    this.heading = createElement(data.is_part ? "h3" : "h2", { id: createId(), tabindex: -1 }, data.id);
    if (data.title) this.heading.innerHTML = data.title;
    const fieldset = createElement("fieldset", { disabled: mode === "read-only", role: "none" }, this.#input.element);
    fieldset.onkeydown = (event) => {
      if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) submitAndShow();
    };
    const details = data.title ? `${data.id} · ${data.points}` : data.points;
    this.element = createElement(
      "section",
      { class: data.is_part ? "exercise part" : "exercise", id: createId(), "aria-labelledby": this.heading.id },
      createElement("header", {}, this.heading, createElement("span", { class: "muted" }, details)),
      prompt,
      this.#notice,
      createElement(
        "div",
        { class: "work" },
        createElement("div", {}, fieldset, this.#poster.element, this.#result.element),
        this.#preview.element,
      ),
    );
    this.#showStanding(data);
  }

  /** Loads the preview, and the result of the last check in practice. */
  async restore() {
    await this.recheck();
    // An emptied form may be an unsent draft too.
    if (this.getAnswer() || this.draft.isUnsaved) await this.#preview.updatePreview();
  }

  get isResultCurrent() {
    return this.feedback.about === JSON.stringify(this.getAnswer());
  }

  /** Whether the form holds an answer that can be submitted, and has not been. */
  get isUnsent() {
    const isSent = this.isResultCurrent && (this.#mode === "practice" || this.feedback.counts);
    return Boolean(this.getAnswer()) && !isSent && !this.feedback.closed;
  }

  get hasConflict() {
    return this.#poster.element.hasChildNodes();
  }

  get noticeText() {
    return this.#notice.textContent;
  }

  getAnswer() {
    return this.#input.form.getValue();
  }

  /** @param {FormValue} answer */
  hasAnswer(answer) {
    return this.#input.form.hasValue(answer);
  }

  /** @param {FormValue} answer */
  setAnswer(answer) {
    this.#input.form.setValue(answer);
  }

  /** Shows what another practice tab has stored. */
  followStorage() {
    if (!this.hasAnswer(this.draft.load())) this.#showDraft();
    if (this.draft.loadChecked?.() !== this.feedback.about) this.recheck();
  }

  /** @param {QuestionData} data The server's current state of this question. */
  applyUpdate(data) {
    if (data.draft && !this.draft.isUnsaved) {
      this.draft.acknowledge?.(JSON.parse(data.draft), { version: data.draft_version ?? 0 });
      if (!this.hasAnswer(this.draft.load())) this.#showDraft();
    }
    const showsRejection = this.isResultCurrent && !this.feedback.counts && !data.standing?.closed;
    if (data.standing && !showsRejection && !this.#isSubmitting) this.#showStanding(data);
  }

  /** Checks the last checked answer again, in practice. */
  async recheck() {
    const about = this.draft.loadChecked?.();
    const response = about && (await this.#poster.postAnswer("submit", JSON.parse(about)).catch(() => null));
    if (response && about === this.draft.loadChecked?.()) this.#showFeedback({ ...response, about });
  }

  /**
   * Resolves to whether the student accepts the late penalty, if that was asked.
   * @param {boolean} [acceptsPenalty]
   */
  async submitAnswer(acceptsPenalty) {
    if (this.#isSubmitting) return acceptsPenalty;
    this.#isSubmitting = true;
    this.#result.showError("");
    this.#result.bar.dataset.busy = this.#mode === "practice" ? translate("Checking…") : translate("Submitting…");
    try {
      // Otherwise a submission right after a paste would spend an attempt on the old cells.
      await this.#input.waitForEdits();
      const answer = this.getAnswer();
      const postAnswer = () => this.#poster.postAnswer("submit", answer, acceptsPenalty ? { late: "true" } : {});
      let response = await postAnswer();
      if (response.confirm) {
        acceptsPenalty = await requestConfirmation(response.confirm, translate("Submit late"));
        if (!acceptsPenalty) throw new Error(translate("Nothing was submitted."));
        response = await postAnswer();
      }
      const about = JSON.stringify(answer);
      this.draft.saveChecked?.(about);
      this.#showFeedback({ ...response, about });
    } catch (error) {
      this.#result.showError(getErrorMessage(error));
    } finally {
      this.#isSubmitting = false;
      delete this.#result.bar.dataset.busy;
      this.element.dispatchEvent(new Event("answersubmitted"));
    }
    return acceptsPenalty;
  }

  /** After a slow response the student may be at another question. */
  #revealResult() {
    const { top, bottom } = this.element.getBoundingClientRect();
    if (top < innerHeight && bottom > 0 && !document.querySelector(`.exercise:focus-within:not(#${this.element.id})`))
      this.#result.scrollIntoView();
  }

  #showDraft() {
    if (!this.hasAnswer(this.draft.load())) this.#input.form.loadValue(this.draft.load());
    this.#preview.scheduleUpdate(0);
    this.#updateStatus();
  }

  #handleEdit() {
    this.draft.save(this.getAnswer());
    this.#preview.scheduleUpdate(this.data.is_manual ? ESSAY_DEBOUNCE_MS : PREVIEW_DEBOUNCE_MS);
    this.#updateStatus();
  }

  /** @param {QuestionData} data */
  #showStanding({ notice, standing }) {
    if (notice !== this.noticeText)
      this.#notice.replaceChildren(...(notice ? [createElement("p", { class: "notice" }, notice)] : []));
    this.#showFeedback(standing ?? {});
  }

  /** @param {Feedback} feedback */
  #showFeedback(feedback) {
    this.feedback = { ...feedback, about: feedback.about && JSON.stringify(JSON.parse(feedback.about)) };
    this.#button.ariaDisabled = String(feedback.closed ?? false);
    if (this.isResultCurrent) this.#preview.clearFindings();
    this.#result.show(this.feedback, this.isResultCurrent);
    this.#updateStatus();
  }

  #updateStatus() {
    const isStale = Boolean(this.feedback.verdict) && !this.isResultCurrent;
    this.element.classList.toggle("stale", isStale);
    const needsLabel = isStale || (this.#mode !== "practice" && this.isUnsent);
    this.#result.verdict.dataset.stale = needsLabel ? this.describeUnsent() : "";
    this.#button.classList.toggle("primary", !this.isResultCurrent || this.isUnsent);
    this.element.dispatchEvent(new Event("answerchanged"));
  }

  describeUnsent() {
    if (this.#mode === "practice")
      return this.feedback.verdict ? translate("Changes not checked") : translate("Not checked");
    return this.feedback.counts ? translate("Changes not submitted") : translate("Not submitted");
  }
}
