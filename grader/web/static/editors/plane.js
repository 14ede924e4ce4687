// The server's plot, with a line and a ring that move over it. Points are pixels of its plot area.

import { createElement, renderTrustedHtml } from "../dom.js";

/** @import { PlaneOptions, Point, Segment } from "./types.js" */

// The line is the x axis of its group, and the positive side is above it.
const OVERLAY = `<svg aria-hidden="true"><g class="boundary"><path class="side" d="M-999 0H999V-999H-999Z"/>
<path class="hatching" d="M-999-4H999"/><path class="stroke" d="M-999 0H999"/><path class="grip" d="M-999 0H999"/></g>
<circle class="ring" r="10.5"/></svg>`;

export class Plane {
  area = renderTrustedHtml(OVERLAY, { class: "area" });
  #boundary = /** @type {SVGElement} */ (this.area.querySelector(".boundary"));
  #ring = /** @type {SVGElement} */ (this.area.querySelector(".ring"));
  #angle = 0;

  /** @param {PlaneOptions} options */
  constructor({ html, area: [left, top, width, height] }) {
    this.width = width;
    this.height = height;
    this.element = renderTrustedHtml(html, { class: "plane" });
    const plot = /** @type {SVGSVGElement} */ (this.element.querySelector("svg"));
    const figure = plot.viewBox.baseVal;
    const stage = createElement("div", { class: "stage" });
    plot.parentElement?.replaceWith(stage);
    stage.append(plot, this.area);
    this.area.firstElementChild?.setAttribute("viewBox", `0 0 ${width} ${height}`);
    Object.assign(this.area.style, {
      left: formatPercent(left / figure.width),
      top: formatPercent(top / figure.height),
      width: formatPercent(width / figure.width),
      height: formatPercent(height / figure.height),
    });
  }

  /** @param {Segment | null} segment */
  showLine(segment) {
    this.#boundary.classList.toggle("shown", Boolean(segment));
    if (!segment) return;
    const [[x1, y1], [x2, y2]] = segment;
    const [x, y, angle] = [this.width / 2, this.height / 2, Math.atan2(y2 - y1, x2 - x1)];
    // A transition then turns the shorter way.
    this.#angle = angle + 2 * Math.PI * Math.round((this.#angle - angle) / (2 * Math.PI));
    const distance = (y1 - y) * Math.cos(angle) - (x1 - x) * Math.sin(angle);
    this.#boundary.style.transform = `translate(${x}px, ${y}px) rotate(${this.#angle}rad) translateY(${distance}px)`;
  }

  /** @param {Point | null} point */
  showRing(point) {
    this.#ring.classList.toggle("shown", Boolean(point));
    if (point) this.#ring.style.transform = `translate(${point[0]}px, ${point[1]}px)`;
  }
}

/** @param {number} fraction */
export const formatPercent = (fraction) => `${100 * fraction}%`;
