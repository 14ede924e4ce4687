// A line over the data. Moving it writes the weights, and typed weights move it.

import { createButton, createElement, dispatchInput } from "../dom.js";
import { localizeDecimals, translate } from "../translate.js";
import { readField, writeField } from "./patches.js";
import { formatPercent, Plane } from "./plane.js";
import { trackDrag } from "./pointer.js";
import { computeCoefficients, formatCoordinate } from "./snap-grid.js";

/** @import { EditorContext, LineOptions, PlaneView, Point, Segment } from "./types.js" */

/** @type {Record<string, Point | undefined>} */
const ARROW_KEYS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowDown: [0, -1], ArrowUp: [0, 1] };

/** @param {string} number */
const negateNumber = (number) => (number.startsWith("-") ? number.slice(1) : number === "0" ? number : `-${number}`);

export default class LineEditor extends HTMLElement {
  #options;
  #context;
  #plane;
  /** The handles, in steps of the grid. */
  #positions;
  /** @type {string[] | null} The line in the form, if it is known. */
  #coefficients = null;
  /** Whether the form holds the line of the handles. */
  #isOwnLine = false;
  #isDragging = false;
  #handles = [0, 1].map((index) =>
    createButton("", () => {}, {
      class: "handle",
      pointerdown: (event) => this.#startDrag(event, [index]),
      keydown: (event) => this.#handleKey(event, index),
    }),
  );
  #flipButton = createButton(translate("Flip side"), () => this.#flipSide());
  #status = createElement("p", { role: "status" });

  /** @param {LineOptions} options @param {EditorContext} context */
  constructor(options, context) {
    super();
    this.#options = options;
    this.#context = context;
    this.#plane = new Plane(options.plane);
    this.#positions = options.plane.handles;
    const { area } = this.#plane;
    area.append(...this.#handles);
    area.addEventListener("pointerdown", (event) => {
      const target = /** @type {Element} */ (event.target);
      if (target.matches(".grip")) this.#startDrag(event, [0, 1]);
      // A tap does what a drag does. It waits for the click, since a finger may be scrolling.
      area.onclick = target.matches(".grip, .handle") ? null : (click) => this.#moveNearestHandle(click);
    });
    // The page saves and previews the answer once, when the drag ends.
    context.form.element.addEventListener("input", (event) => this.#isDragging && event.stopPropagation());
    context.form.onChange(() => {
      this.#coefficients = null;
      this.#isOwnLine = false;
      this.#flipButton.ariaDisabled = "true";
    });
    const hint = translate("Drag the line or a handle, tap a new position, or use the arrow keys.");
    this.className = "full-width";
    this.append(
      this.#plane.element,
      createElement("div", { class: "tools" }, this.#status, this.#flipButton),
      createElement("p", { class: "hint" }, hint),
    );
    this.show(null);
  }

  /** @param {PlaneView | null} view */
  show(view) {
    const frame = view?.frames[0];
    if (this.#isDragging || this.#isOwnLine) return;
    this.#coefficients = frame?.coefficients ?? null;
    this.#positions = frame?.handles ?? this.#positions;
    this.#render(Boolean(frame?.segment));
    if (frame?.html) this.#status.innerHTML = frame.html;
  }

  /** @param {boolean} isAnswer False if the line is only an offer to start from. */
  #render(isAnswer) {
    const [xAxis, yAxis] = this.#options.plane.axes;
    const ends = this.#positions.map(([x, y], index) => {
      const [left, top] = [x / xAxis.last, 1 - y / yAxis.last];
      Object.assign(this.#handles[index].style, { left: formatPercent(left), top: formatPercent(top) });
      const parameters = {
        number: index + 1,
        x: localizeDecimals(formatCoordinate(xAxis, x)),
        y: localizeDecimals(formatCoordinate(yAxis, y)),
      };
      this.#handles[index].ariaLabel = translate("Handle {number} of the line, at ({x}, {y})", parameters);
      return [left * this.#plane.width, top * this.#plane.height];
    });
    this.#plane.showLine(/** @type {Segment} */ (ends));
    this.classList.toggle("unset", !isAnswer);
    this.#flipButton.ariaDisabled = String(!this.#coefficients);
    const [a, b, c] = this.#coefficients ?? [];
    const sum = `${a}·${xAxis.name} + ${b}·${yAxis.name} + ${c}`.replaceAll("+ -", "− ").replace(/^-/, "−");
    const shading = translate("Shaded: {sum} > 0", { sum: localizeDecimals(sum) });
    this.#status.textContent = isAnswer ? shading : translate("No line yet.");
  }

  /** @param {MouseEvent} event */
  #locatePointer(event) {
    const [{ last: right }, { last: top }] = this.#options.plane.axes;
    const box = this.#plane.area.getBoundingClientRect();
    return [((event.x - box.left) / box.width) * right, ((box.bottom - event.y) / box.height) * top];
  }

  /** @param {PointerEvent} start @param {number[]} indexes */
  #startDrag(start, indexes) {
    const [positions, [startX, startY], stepKey] = [this.#positions, this.#locatePointer(start), Symbol()];
    trackDrag(
      start,
      (event) => {
        this.#isDragging = true;
        const [x, y] = this.#locatePointer(event);
        this.#moveHandles(positions, indexes, [x - startX, y - startY], stepKey);
      },
      () => {
        this.#isDragging = false;
        dispatchInput(this.#context.form.element);
      },
    );
  }

  /** @param {KeyboardEvent} event @param {number} index */
  #handleKey(event, index) {
    const shift = ARROW_KEYS[event.key];
    if (!shift || event.altKey || event.metaKey) return;
    event.preventDefault();
    this.#moveHandles(this.#positions, event.shiftKey ? [0, 1] : [index], shift, this.#handles[index]);
  }

  /** @param {MouseEvent} event */
  #moveNearestHandle(event) {
    const [x, y] = this.#locatePointer(event);
    const shifts = this.#positions.map((position) => [x - Math.round(position[0]), y - Math.round(position[1])]);
    const index = Number(Math.hypot(...shifts[1]) < Math.hypot(...shifts[0]));
    this.#moveHandles(this.#positions, [index], shifts[index], Symbol());
  }

  /**
   * Moves the handles at `indexes` by `shift`, or as far as they stay in the plot.
   * @param {Point[]} positions @param {number[]} indexes @param {number[]} shift @param {unknown} stepKey
   */
  #moveHandles(positions, indexes, shift, stepKey) {
    const moved = positions.map((position) => /** @type {Point} */ (position.map(Math.round)));
    this.#options.plane.axes.forEach(({ last }, axis) => {
      const values = indexes.map((index) => moved[index][axis]);
      const steps = Math.max(-Math.min(...values), Math.min(last - Math.max(...values), Math.round(shift[axis])));
      for (const index of indexes) moved[index][axis] += steps;
    });
    if (`${moved[0]}` === `${moved[1]}` || (this.#coefficients && `${moved}` === `${this.#positions}`)) return;
    this.#positions = moved;
    this.#writeLine(computeCoefficients(this.#options.plane.axes, moved), stepKey);
  }

  #flipSide() {
    if (!this.#coefficients) return;
    this.#positions = this.#positions.toReversed();
    this.#writeLine(this.#coefficients.map(negateNumber), Symbol(), !this.classList.contains("unset"));
  }

  /** @param {string[]} coefficients @param {unknown} stepKey */
  #writeLine(coefficients, stepKey, isVisible = true) {
    const { form, outline } = this.#context;
    const { weights, bias, threshold } = this.#options;
    let value = form.getValue();
    const usesThreshold = threshold.length && (!bias.length || readField(value, threshold));
    const texts = [...coefficients.slice(0, 2), usesThreshold ? "" : coefficients[2]];
    texts.push(usesThreshold ? negateNumber(coefficients[2]) : "");
    [...weights, bias, threshold].forEach((path, index) => {
      if (path.length) value = writeField(outline, value, path, texts[index]);
    });
    form.setValue(value, stepKey);
    this.#coefficients = coefficients;
    this.#isOwnLine = isVisible;
    this.#render(isVisible);
  }
}

customElements.define("line-editor", LineEditor);
