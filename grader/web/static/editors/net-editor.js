// Builds a net by adding units and drawing edges. Each change is written to the form.

import { createButton, createElement } from "../dom.js";
import { translate } from "../translate.js";
import { NetCanvas } from "./net-canvas.js";
import { NetDraft } from "./net-draft.js";
import { NetRunner } from "./net-runner.js";
import { applyPatch } from "./patches.js";

/** @import { EditorContext, NetInputs, NetItem, NetOptions, NetView } from "./types.js" */

export default class NetEditor extends HTMLElement {
  #options;
  #context;
  #canvas;
  #runner;
  #draft;
  /** @type {NetItem | null} */
  #selection = null;
  /** @type {NetItem | null} A new edge, which gets the focus once it is drawn. */
  #pendingFocus = null;
  #isWriting = false;
  #addButton = createButton(translate("Add a unit"), () => this.#change(() => this.#draft.addUnit()));
  #selectionTools = createElement("div", {
    class: "selection",
    role: "group",
    keydown: ({ key }) => key === "Escape" && this.#canvas.focusItem(this.#selection),
  });
  #fieldsButton = createButton("", () => this.#showFields(this.#fieldsButton.ariaExpanded === "false"), {
    class: "quiet",
  });
  #content = createElement("div");
  #notice = createElement("p", { class: "hint", hidden: "" });

  /** @param {NetOptions} options @param {EditorContext} context */
  constructor(options, context) {
    super();
    this.#options = options;
    this.#context = context;
    this.#draft = new NetDraft(options, { units: [], output: "", initially: [] }, "");
    this.#canvas = new NetCanvas({
      select: (item, byKeyboard) => {
        this.#select(item);
        if (byKeyboard) this.#selectionTools.querySelector("button")?.focus();
      },
      edit: (item, text, control) => {
        this.#draft.setNumber(item, text);
        this.#writeDraft(control);
      },
      connect: (item) => this.#connect(item),
    });
    this.#runner = new NetRunner(options, this.#canvas, context.refresh);
    this.#notice.textContent = translate("The editor cannot show this net. Use the fields below.");
    const tools = createElement("div", { class: "tools" }, this.#addButton, this.#selectionTools);
    this.#content.append(this.#canvas.element, tools, this.#runner.element);
    this.className = "full-width";
    this.append(this.#content, this.#notice, this.#fieldsButton);
    this.#showFields(true);
    this.show(options.blank_view);
    // Until the preview of what was typed arrives, a change here would overwrite it.
    this.#content.inert = Boolean(context.form.getValue());
    context.form.onChange(() => {
      this.#content.inert = !this.#isWriting;
    });
  }

  /** @param {NetView | null} view */
  show(view) {
    this.#content.inert = !view?.layout;
    this.#notice.hidden = Boolean(view?.layout);
    if (!view?.draft || !view.layout) return this.#showFields(true);
    this.#draft = new NetDraft(this.#options, view.draft, view.output);
    this.#canvas.render(view.layout);
    this.#runner.show(this.#draft.units.length ? view.frames : null);
    this.#select(this.#selection);
    this.#canvas.focusItem(this.#pendingFocus);
    this.#pendingFocus = null;
  }

  /** @param {NetInputs} inputs */
  showCounterexample(inputs) {
    this.#runner.showCounterexample(inputs);
  }

  /** @param {boolean} isShown */
  #showFields(isShown) {
    this.#fieldsButton.ariaExpanded = String(isShown);
    this.#fieldsButton.textContent = isShown ? translate("Hide the fields") : translate("Show the fields");
  }

  /** @param {NetItem} item */
  #connect(item) {
    this.#change(() => this.#draft.addEdge(item));
    if (this.#options.unit_type === "weighted") this.#pendingFocus = this.#selection;
  }

  /** @param {() => NetItem | null} edit Changes the draft, and returns the item to select. */
  #change(edit) {
    // A net that starts here needs no fields between it and its result.
    if (!this.#draft.units.length) this.#showFields(false);
    const selection = edit();
    this.#writeDraft();
    this.#select(selection);
  }

  /** @param {unknown} [stepKey] */
  #writeDraft(stepKey) {
    const { form, outline } = this.#context;
    this.#isWriting = true;
    form.setValue(applyPatch(outline, form.getValue(), this.#draft.toPatch()), stepKey);
    this.#isWriting = false;
  }

  /** @param {NetItem | null} item */
  #select(item) {
    const getButtons = () => [...this.#selectionTools.querySelectorAll("button")];
    const focusIndex = getButtons().findIndex((button) => button.matches(":focus"));
    const tools = item && (item.target === undefined ? this.#createVertexTools(item) : this.#createEdgeTools(item));
    const isSameItem = item === this.#selection;
    this.#selection = tools && item;
    this.#canvas.showSelection(this.#selection);
    const hint = this.#draft.units.length
      ? translate("Drag onto a unit to draw an edge. Select any part to change it.")
      : translate("Add a unit, then connect the inputs to it.");
    this.#selectionTools.replaceChildren(...(tools ?? [createElement("span", { class: "hint" }, hint)]));
    if (focusIndex >= 0) (getButtons()[isSameItem ? focusIndex : 0] ?? this.#addButton).focus({ preventScroll: true });
  }

  /** @param {NetItem} item */
  #createVertexTools(item) {
    const { source: name } = item;
    const { is_recurrent } = this.#options;
    const [draft, unit] = [this.#draft, this.#draft.findUnit(name)];
    if (!draft.units.length) return null;
    const targets = draft.units
      .filter((target) => is_recurrent || target !== unit)
      .map(({ name: target }) =>
        createButton(`→ ${target}`, () => this.#connect({ source: name, target }), {
          "aria-label": translate("Connect {source} → {target}", { source: name, target }),
        }),
      );
    const tools = [createElement("b", {}, name), ...targets];
    if (!unit) return tools;
    tools.push(
      this.#createToggle(translate("Output"), (draft.output || draft.defaultOutput) === name, () => {
        this.#draft.output = name;
        return item;
      }),
    );
    if (is_recurrent) {
      tools.push(
        this.#createToggle(translate("On at tick 0"), draft.initially.has(name), () => {
          if (!this.#draft.initially.delete(name)) this.#draft.initially.add(name);
          return item;
        }),
      );
    }
    return [...tools, this.#createRemoveButton(item)];
  }

  /** @param {NetItem} item */
  #createEdgeTools(item) {
    if (!this.#draft.findEdge(item)) return null;
    const tools = [createElement("b", {}, `${item.source} → ${item.target}`)];
    if (this.#options.unit_type === "mcp") {
      tools.push(
        this.#createToggle(translate("Inhibitory"), Boolean(item.inhibits), () => {
          this.#draft.removeItem(item);
          return this.#draft.addEdge({ ...item, inhibits: !item.inhibits });
        }),
      );
    }
    return [...tools, this.#createRemoveButton(item)];
  }

  /** @param {string} text @param {boolean} isPressed @param {() => NetItem} edit */
  #createToggle(text, isPressed, edit) {
    return createButton(text, () => this.#change(edit), { "aria-pressed": String(isPressed) });
  }

  /** @param {NetItem} item */
  #createRemoveButton(item) {
    const remove = () => {
      this.#draft.removeItem(item);
      return null;
    };
    return createButton(translate("Remove"), () => this.#change(remove), { class: "quiet" });
  }
}

customElements.define("net-editor", NetEditor);
