// Runs the student's net on inputs that they choose. The server computes every value.

import { createButton, createElement } from "../dom.js";
import { createInput } from "../form/scalars.js";
import { translate } from "../translate.js";
import { Stepper } from "./stepper.js";

/** @import { NetCanvas } from "./net-canvas.js" */
/** @import { NetFrame, NetInputs, NetOptions } from "./types.js" */

/** The server's limit. */
const MAX_TICKS = 40;

export class NetRunner {
  #options;
  #canvas;
  #refresh;
  /** @type {NetInputs} */
  #inputs = [];
  /** @type {NetFrame[]} */
  #frames = [];
  #heading = createElement("b", {}, translate("Try it"));
  /** @type {(HTMLButtonElement | HTMLInputElement)[]} */
  #controls;
  #stepper = new Stepper(translate("Tick"), () => this.#render());
  #status = createElement("p", { role: "status" });

  /** @param {NetOptions} options @param {NetCanvas} canvas @param {(inputs: NetInputs) => void} refresh */
  constructor(options, canvas, refresh) {
    this.#options = options;
    this.#canvas = canvas;
    this.#refresh = refresh;
    const { inputs, input_values, is_recurrent } = options;
    this.#controls = inputs.map((name) => this.#createControl(name));
    const controls = this.#controls.map((control, index) =>
      input_values ? control : createElement("label", {}, `${inputs[index]} =`, control),
    );
    if (is_recurrent) controls.push(createButton(translate("Reset"), () => this.#run([]), { class: "quiet" }));
    this.element = createElement(
      "div",
      { class: "runner", hidden: "" },
      createElement("div", { class: "tools" }, this.#heading, ...controls),
      is_recurrent && this.#stepper.element,
      this.#status,
    );
    this.#updateControls();
  }

  /** @param {NetFrame[] | null} frames Null if the net may not be run. */
  show(frames) {
    this.element.hidden = !frames;
    this.#frames = frames ?? [];
    this.#render();
  }

  /** @param {NetInputs} inputs */
  showCounterexample(inputs) {
    this.#run(inputs);
    this.#heading.textContent = translate("Counterexample");
  }

  /** @param {string} name */
  #createControl(name) {
    const { input_values, is_recurrent } = this.#options;
    if (is_recurrent) {
      const readSymbol = () =>
        this.#run([...this.#inputs.slice(0, Math.min(this.#stepper.index, MAX_TICKS - 1)), { [name]: "1" }]);
      return createButton(translate("Read {symbol}", { symbol: name }), readSymbol);
    }
    /** @param {string} text */
    const setInput = (text) => this.#run([{ ...this.#inputs[0], [name]: text }]);
    if (input_values) return createButton("", () => setInput(this.#isOn(name) ? "" : String(input_values[1])));
    const field = createInput("", translate("Value of {name}", { name }), { placeholder: "0", maxlength: 40 });
    field.addEventListener("input", () => setInput(field.value.trim()));
    return field;
  }

  /** @param {string} name */
  #isOn(name) {
    return this.#inputs[0]?.[name] === String(this.#options.input_values?.[1]);
  }

  /** @param {NetInputs} inputs */
  #run(inputs) {
    this.#inputs = inputs;
    this.#heading.textContent = translate("Try it");
    this.#updateControls();
    this.#refresh(inputs);
  }

  #updateControls() {
    const { inputs, input_values, is_recurrent } = this.#options;
    if (is_recurrent) return this.#stepper.selectFrame(this.#inputs.length, this.#inputs.length + 1);
    inputs.forEach((name, index) => {
      const [control, text] = [this.#controls[index], this.#inputs[0]?.[name] ?? ""];
      if (input_values) {
        control.ariaPressed = String(this.#isOn(name));
        control.textContent = `${name} = ${input_values[Number(this.#isOn(name))]}`.replace(/-1$/, "−1");
      } else if (control.value.trim() !== text) control.value = text;
    });
  }

  #render() {
    const frame = this.#frames.at(Math.min(this.#stepper.index, this.#frames.length - 1));
    this.#canvas.showFrame(frame);
    if (frame) this.#status.innerHTML = frame.html;
    else this.#status.textContent = translate("The net runs once it is complete.");
  }
}
