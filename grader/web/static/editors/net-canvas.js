// The picture of a net, at the server's positions. Each number is a field, and a drag between two vertices is an edge.

import { createElement, renderTrustedHtml } from "../dom.js";
import { createInput } from "../form/scalars.js";
import { trackDrag } from "./pointer.js";

/** @import { CanvasListeners, NetFrame, NetItem, NetLayout, NetNode } from "./types.js" */

/** @param {NetItem | null} item */
const getKey = (item) => JSON.stringify(item && [item.source, item.target, item.inhibits]);

export class NetCanvas {
  #listeners;
  /** @type {(NetNode & { element: HTMLElement, group: Element })[]} */
  #nodes = [];
  #arrows = renderTrustedHtml('<svg aria-hidden="true"><g></g><path class="new-edge"/></svg>', { class: "arrows" });
  #surface = createElement("div", { class: "surface" }, this.#arrows);
  element = createElement("div", { class: "canvas" }, this.#surface);

  /** @param {CanvasListeners} listeners */
  constructor(listeners) {
    this.#listeners = listeners;
    this.#arrows.onclick = () => listeners.select(null);
  }

  /** @param {NetLayout} layout */
  render({ width, height, nodes }) {
    // Below 0.8 the fields would be too small, so the canvas scrolls.
    const zoom = Math.max(0.8, Math.min(1, (this.element.clientWidth - 8) / width));
    this.#surface.style = `width:${width}px;height:${height}px;--zoom:${this.element.isConnected ? zoom : 1}`;
    const groups = /** @type {Element} */ (this.#arrows.querySelector("g"));
    groups.innerHTML = nodes.map(({ arrow }) => `<g>${arrow}</g>`).join("");
    // An element outlives the layout, so that typing in it is not interrupted.
    const unusedElements = new Set(this.#nodes.map(({ element }) => element));
    this.#nodes = nodes.map((node, index) => {
      const old = this.#findNode(node.item);
      const element = old?.is_field === node.is_field ? old.element : this.#createElement(node);
      unusedElements.delete(element);
      Object.assign(element, { className: `node ${node.classes}`, style: node.style });
      element.dataset.label = node.label;
      const control = /** @type {HTMLInputElement} */ (element.firstChild);
      control.ariaLabel = node.description;
      if (!node.is_field) control.textContent = node.text;
      else if (control.value.trim() !== node.text) control.value = node.text;
      return { ...node, element, group: groups.children[index] };
    });
    for (const element of unusedElements) element.remove();
  }

  /** @param {NetItem | null} selection */
  showSelection(selection) {
    this.#toggleClass("selected", (item) => getKey(item) === getKey(selection));
  }

  /** @param {NetFrame | undefined} frame */
  showFrame(frame) {
    this.#toggleClass("active", ({ source, target }) => !!frame?.[target ? "signals" : "active"].includes(source));
    const values = new Map(Object.entries(frame?.values ?? {}));
    for (const { item, element } of this.#nodes) {
      element.children[1].textContent = item.target ? "" : (values.get(item.source) ?? "");
    }
  }

  /** @param {NetItem | null} item */
  focusItem(item) {
    const control = this.#findNode(item)?.element.firstChild;
    if (control instanceof HTMLElement) control.focus();
    if (control instanceof HTMLInputElement) control.select();
  }

  /** @param {NetItem | null} item */
  #findNode(item) {
    return this.#nodes.find((node) => getKey(node.item) === getKey(item));
  }

  /** @param {string} name @param {(item: NetItem) => boolean} hasClass */
  #toggleClass(name, hasClass) {
    for (const { item, element, group } of this.#nodes) {
      for (const { classList } of [element, group]) classList.toggle(name, hasClass(item));
    }
  }

  /** @param {NetNode} node */
  #createElement({ item, is_field }) {
    const { select, edit } = this.#listeners;
    const control = is_field ? createInput("", "") : createElement("button");
    control.oninput = () => edit(item, control.value.trim(), control);
    control.onkeydown = (event) => {
      if (event.key !== "Enter" || event.ctrlKey || event.metaKey) return;
      event.preventDefault();
      select(item, true);
    };
    control.onclick = ({ detail }) => {
      if (!control.matches(":focus")) this.focusItem(item);
      select(item, !detail);
    };
    // A drag must not select text, and the first click selects all of it.
    control.onmousedown = () => Boolean(item.target) && control.matches(":focus");
    if (!item.target) control.onpointerdown = (event) => this.#startEdge(event, item.source, control);
    return this.#surface.appendChild(createElement("div", {}, control, createElement("span")));
  }

  /** @param {PointerEvent} start @param {string} source @param {HTMLElement} control */
  #startEdge(start, source, control) {
    const line = /** @type {Element} */ (this.#arrows.querySelector(".new-edge"));
    /** @type {NetItem | undefined} */
    let target;
    trackDrag(
      start,
      ({ x, y }) => {
        const [{ left, top }, box] = [this.#surface, control].map((element) => element.getBoundingClientRect());
        line.setAttribute(
          "d",
          `M${box.x + box.width / 2 - left} ${box.y + box.height / 2 - top}L${x - left} ${y - top}`,
        );
        const unit = document.elementFromPoint(x, y)?.closest(".unit");
        target = this.#nodes.find(({ item, element }) => element === unit && item.source !== source)?.item;
        this.#toggleClass("target", (item) => item === target);
      },
      ({ type }) => {
        line.removeAttribute("d");
        this.#toggleClass("target", () => false);
        if (target && type === "pointerup") this.#listeners.connect({ source, target: target.source });
      },
    );
  }
}
