// The verdict and the feedback on one answer. All of it is beside or below the button, so the form never moves.

import { createElement, renderInlineCode, renderTrustedHtml } from "../dom.js";
import { FieldFindings } from "./findings.js";
import { createRegradePanel } from "./regrade.js";

/** @import { Feedback, QuestionData, SendRequest } from "../types.js" */
/** @import { AnswerInput } from "./answer-input.js" */

export class Result {
  #input;
  #regrades;
  #content = "";
  #attempts = createElement("span", { class: "attempts" });
  #error = createElement("strong");
  #message = createElement("p");
  #details = createElement("div", { class: "outcome" });
  #findings = new FieldFindings("judged", this.#details);
  verdict = createElement("div", { class: "verdict", role: "status" });

  /** @param {QuestionData} question @param {SendRequest} sendRequest @param {AnswerInput} input @param {Element | false} button */
  constructor(question, sendRequest, input, button) {
    this.#input = input;
    this.#regrades = createRegradePanel(question, sendRequest, !button);
    this.bar = createElement("div", { class: "actions submission" }, button, this.verdict, this.#attempts);
    const messages = createElement("div", { class: "message", role: "status" }, this.#error, this.#message);
    this.element = createElement(
      "div",
      { class: "response" },
      this.bar,
      messages,
      this.#details,
      this.#regrades.element,
    );
  }

  /** @param {Feedback} feedback @param {boolean} isCurrent Whether the form holds the graded answer. */
  show(feedback, isCurrent) {
    this.#attempts.textContent = feedback.attempts ?? "";
    this.#regrades.showRegrades(feedback.regrades);
    // A refresh that brings nothing new neither moves the focus nor is announced.
    const content = JSON.stringify({ ...feedback, draft: undefined, isCurrent });
    if (content === this.#content) return;
    this.#message.textContent = feedback.message ?? "";
    this.#content = content;
    this.verdict.innerHTML = feedback.verdict ?? "";
    this.#details.replaceChildren();
    this.#findings.show(feedback.findings ?? [], isCurrent ? this.#input.form : null);
    if (feedback.verdict === undefined) return;
    if (feedback.html) this.#details.append(renderTrustedHtml(feedback.html));
    this.#input.showResult(feedback, isCurrent);
  }

  /** @param {string} text */
  showError(text) {
    this.#error.replaceChildren(...(text ? renderInlineCode(text) : []));
  }

  /** Scrolls no further than is needed to show the verdict and the start of the feedback. */
  scrollIntoView() {
    const feedbackHeight = Math.min(this.element.offsetHeight - this.bar.offsetHeight, innerHeight / 3);
    this.bar.style.scrollMarginBottom = `${feedbackHeight}px`;
    this.bar.scrollIntoView({ block: "nearest" });
  }
}
