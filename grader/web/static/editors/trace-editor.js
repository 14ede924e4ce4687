// Steps through the student's own rows, with the line of each over the data.

import { createElement } from "../dom.js";
import { translate } from "../translate.js";
import { Plane } from "./plane.js";
import { Stepper } from "./stepper.js";

/** @import { EditorContext, PlaneFrame, PlaneView, TraceOptions } from "./types.js" */

export default class TraceEditor extends HTMLElement {
  #form;
  #plane;
  /** @type {PlaneFrame[]} */
  #frames = [];
  #stepper = new Stepper(translate("Step through your rows"), () => this.#render());
  #status = createElement("p", { role: "status" });

  /** @param {TraceOptions} options @param {EditorContext} context */
  constructor(options, { form }) {
    super();
    this.#form = form;
    this.#plane = new Plane(options.plane);
    form.element.addEventListener("focusin", () => this.#selectFocusedFrame(this.#stepper.index));
    this.append(this.#plane.element, this.#stepper.element, this.#status);
    this.show(null);
  }

  /** @param {PlaneView | null} view */
  show(view) {
    const wasAtEnd = this.#stepper.index >= this.#frames.length - 1;
    this.#frames = view?.frames ?? [];
    this.#selectFocusedFrame(wasAtEnd ? this.#frames.length : this.#stepper.index);
  }

  /** @param {number} defaultIndex */
  #selectFocusedFrame(defaultIndex) {
    const index = this.#frames.findIndex((frame) => this.#findRow(frame)?.matches(":focus-within"));
    this.#stepper.selectFrame(index < 0 ? defaultIndex : index, this.#frames.length);
  }

  /** @param {PlaneFrame | undefined} frame */
  #findRow(frame) {
    const element = frame?.path.length ? this.#form.findElement(frame.path) : null;
    return element?.closest("tr") ?? element;
  }

  #render() {
    const frame = this.#frames.at(this.#stepper.index);
    this.#plane.showLine(frame?.segment ?? null);
    this.#plane.showRing(frame?.marked ?? null);
    this.#form.element.querySelector(".current-frame")?.classList.remove("current-frame");
    this.#findRow(frame)?.classList.add("current-frame");
    if (frame) this.#status.innerHTML = frame.html;
    else this.#status.textContent = translate("As you fill in weights, their line appears here.");
  }
}

customElements.define("trace-editor", TraceEditor);
