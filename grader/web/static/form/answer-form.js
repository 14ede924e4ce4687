// The form of one answer: its value, its change event and its undo history.

import { CONTROL_SELECTOR, createButton, createElement, dispatchInput } from "../dom.js";
import { translate } from "../translate.js";
import { createWidget } from "./build.js";
import { createSourceEditor } from "./source.js";
import { asObject, findMissingTexts } from "./values.js";

/** @import { FormContext, FormValue, Outline, Path } from "../types.js" */

export class AnswerForm {
  #createWidget;
  #widget;
  #value;
  /** @type {{ undo: FormValue[], redo: FormValue[] }} */
  #stacks = { undo: [], redo: [] };
  /** @type {unknown} */
  #stepKey;
  /** @type {(() => void)[]} */
  #listeners = [];

  #content = createElement("div", { input: (event) => this.#recordEdit(event) });
  #undoButton = createButton(translate("Undo"), () => this.#restoreValue("undo", "redo"), { class: "quiet" });
  #redoButton = createButton(translate("Redo"), () => this.#restoreValue("redo", "undo"), { class: "quiet" });
  #history = createElement("div", { class: "history", hidden: "" }, this.#undoButton, this.#redoButton);
  element = createElement(
    "div",
    { class: "answer-form", input: () => this.#notifyListeners(), keydown: (event) => this.#handleShortcut(event) },
    this.#content,
    this.#history,
  );

  /**
   * @param {Outline} outline @param {FormValue} value @param {FormContext["parseTable"]} parseTable
   * @param {Element} prompt The question, whose options the form repeats and whose sentences it does not.
   */
  constructor(outline, value, parseTable, prompt) {
    /** @type {FormContext} */
    const context = {
      createWidget: (child, childValue, label) => createWidget(child, childValue ?? "", label, context),
      parseTable,
      options: [...prompt.querySelectorAll(".option")],
      promptText: prompt.textContent,
    };
    this.#createWidget = (/** @type {FormValue} */ newValue) => {
      const { yaml } = asObject(newValue);
      return yaml === undefined
        ? createWidget(outline, newValue, translate("Answer"), context)
        : createSourceEditor(yaml, (fields) => this.setValue(fields));
    };
    this.#widget = this.#createWidget(value);
    this.#value = this.getValue();
    this.#content.append(this.#widget.element);
    const texts = findMissingTexts(value, this.#value).join(", ");
    const notice = translate("This part of your draft no longer has a field: {texts}", { texts });
    if (texts) this.element.prepend(createElement("p", { class: "notice" }, notice));
  }

  getValue() {
    return this.#widget.getValue();
  }

  /** @param {FormValue} value */
  hasValue(value) {
    return JSON.stringify(value) === JSON.stringify(this.getValue());
  }

  /**
   * Fires `input`, as typing does, and can be undone.
   * @param {FormValue} value @param {unknown} [stepKey] Joins the changes of one gesture into one undo step.
   */
  setValue(value, stepKey = Symbol()) {
    this.#mountWidget(value);
    this.#recordChange(stepKey);
    dispatchInput(this.element);
  }

  /**
   * Shows a value that is already saved, without an `input` event.
   * @param {FormValue} value
   */
  loadValue(value) {
    this.#mountWidget(value);
    this.#recordChange(Symbol());
    this.#notifyListeners();
  }

  /** @param {() => void} listener Called after every change. */
  onChange(listener) {
    this.#listeners.push(listener);
  }

  /** @param {Path} path */
  findElement(path) {
    return this.#widget.findElement(path);
  }

  /** @param {FormValue | null} value */
  offerFormValue(value) {
    this.#widget.offerFormValue?.(value);
  }

  /** @param {FormValue} value */
  #mountWidget(value) {
    const getControls = () => [...this.#content.querySelectorAll(CONTROL_SELECTOR)];
    const focusIndex = getControls().findIndex((control) => control.matches(":focus"));
    this.#widget = this.#createWidget(value);
    this.#content.replaceChildren(this.#widget.element);
    const control = getControls()[Math.min(focusIndex, getControls().length - 1)];
    if (control instanceof HTMLElement) control.focus({ preventScroll: true });
  }

  /**
   * Typing in one field is one step. The buttons appear with the first change that can lose more.
   * @param {Event} event
   */
  #recordEdit(event) {
    const target = /** @type {Element} */ (event.target);
    const isTyped = event instanceof InputEvent && !/Paste|Cut|Drop/.test(event.inputType);
    this.#recordChange(isTyped ? target : Symbol(), isTyped || target.matches("select, .options *, .flag *"));
  }

  /** @param {KeyboardEvent} event */
  #handleShortcut(event) {
    const key = event.key.toLowerCase();
    // Until the buttons appear, each field has the browser's own undo.
    if (this.#history.hidden || !(event.ctrlKey || event.metaKey) || event.altKey || !["z", "y"].includes(key)) return;
    event.preventDefault();
    (key === "y" || event.shiftKey ? this.#redoButton : this.#undoButton).click();
  }

  /** @param {unknown} stepKey */
  #recordChange(stepKey, isMinor = false) {
    if (this.hasValue(this.#value)) return;
    if (stepKey !== this.#stepKey) this.#stacks.undo.push(this.#value);
    this.#value = this.getValue();
    this.#stepKey = stepKey;
    this.#stacks.redo = [];
    this.#history.hidden &&= isMinor;
  }

  /** @param {"undo" | "redo"} source @param {"undo" | "redo"} destination */
  #restoreValue(source, destination) {
    const value = this.#stacks[source].pop();
    if (value === undefined) return;
    this.#stacks[destination].push(this.#value);
    this.#mountWidget(value);
    this.#value = value;
    this.#stepKey = undefined;
    dispatchInput(this.element);
  }

  #notifyListeners() {
    this.#undoButton.ariaDisabled = String(!this.#stacks.undo.length);
    this.#redoButton.ariaDisabled = String(!this.#stacks.redo.length);
    for (const listener of this.#listeners) listener();
  }
}
