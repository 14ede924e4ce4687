// The controls that step through frames.

import { createButton, createElement } from "../dom.js";
import { translate } from "../translate.js";

const FRAME_DURATION_MS = 900;

export class Stepper {
  #onStep;
  #timer = 0;
  /** @type {HTMLInputElement} */
  #slider;
  #playButton = createButton(translate("Play"), () => this.#setPlaying(!this.#timer), { class: "play" });
  #buttons = [-1, 1].map((shift) =>
    createButton(shift < 0 ? "‹" : "›", () => this.#stepByHand(this.index + shift), {
      class: "step",
      "aria-label": shift < 0 ? translate("Previous step") : translate("Next step"),
    }),
  );

  /** @param {string} label @param {() => void} onStep */
  constructor(label, onStep) {
    this.#onStep = onStep;
    const input = () => this.#stepByHand(this.index);
    this.#slider = createElement("input", { type: "range", max: 0, "aria-label": label, input });
    const [previous, next] = this.#buttons;
    this.element = createElement("div", { class: "stepper" }, previous, this.#slider, next, this.#playButton);
  }

  get index() {
    return this.#slider.valueAsNumber;
  }

  get #lastIndex() {
    return Number(this.#slider.max);
  }

  /** @param {number} index */
  selectFrame(index, count = this.#lastIndex + 1) {
    this.#slider.max = String(Math.max(count - 1, 0));
    this.#slider.valueAsNumber = index;
    this.#buttons[0].ariaDisabled = String(!this.index);
    this.#buttons[1].ariaDisabled = String(this.index === this.#lastIndex);
    this.#playButton.ariaDisabled = String(!this.#lastIndex);
    if (this.index === this.#lastIndex) this.#setPlaying(false);
    this.#onStep();
  }

  /** @param {number} index */
  #stepByHand(index) {
    this.#setPlaying(false);
    this.selectFrame(index);
  }

  /** @param {boolean} shouldPlay */
  #setPlaying(shouldPlay) {
    const isPlaying = shouldPlay && this.#lastIndex > 0;
    clearInterval(this.#timer);
    if (isPlaying && this.index === this.#lastIndex) this.selectFrame(0);
    this.#timer = isPlaying ? setInterval(() => this.selectFrame(this.index + 1), FRAME_DURATION_MS) : 0;
    this.#playButton.textContent = isPlaying ? translate("Pause") : translate("Play");
  }
}
