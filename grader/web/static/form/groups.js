// Records, rows and alternatives.

import { createElement } from "../dom.js";
import { createChoices } from "./choices.js";
import { createField } from "./labels.js";
import { asList, asObject } from "./values.js";

/** @import { OneOfOutline, Pair, RecordOutline, RowOutline, WidgetFactory } from "../types.js" */

/** @type {WidgetFactory<RecordOutline>} */
export function createRecord({ fields }, value, _label, { createWidget, promptText }) {
  const values = new Map(asObject(value).pairs);
  const widgets = fields.map((field) => createWidget(field.value, values.get(field.name), field.label || field.name));
  const fieldElements = fields.map((field, index) => {
    const isRepeated = promptText.includes(field.doc.replaceAll("`", ""));
    return createField({ ...field, doc: isRepeated ? "" : field.doc }, widgets[index].element);
  });
  const element = createElement("div", { class: "record" }, ...fieldElements);
  return {
    element,
    getValue() {
      /** @type {Pair[]} */
      const allPairs = fields.map(({ name }, index) => [name, widgets[index].getValue()]);
      const pairs = allPairs.filter(([, fieldValue]) => fieldValue);
      return pairs.length ? { pairs } : "";
    },
    findElement: ([name, ...rest]) =>
      widgets[fields.findIndex((field) => field.name === name)]?.findElement(rest) ?? element,
  };
}

/** @type {WidgetFactory<RowOutline>} */
export function createRow({ item, names }, value, label, { createWidget }) {
  const widgets = names.map((name, index) => createWidget(item, asList(value)[index], `${label} ${name}`));
  const fieldElements = names.map((name, index) => createField({ name }, widgets[index].element));
  const element = createElement("div", { class: "record row" }, ...fieldElements);
  return {
    element,
    getValue() {
      const items = widgets.map((widget) => widget.getValue());
      return items.some(Boolean) ? items : "";
    },
    findElement: ([key, ...rest]) =>
      widgets[typeof key === "number" ? key : names.indexOf(key)]?.findElement(rest) ?? element,
  };
}

/**
 * The value keeps what was typed into the `others`. Of spellings, only the one that the value has is shown.
 * @type {WidgetFactory<OneOfOutline>}
 */
export function createOneOf({ alternatives, spellings }, value, label, { createWidget }) {
  const initial = asObject(value);
  const values = new Map(initial.others).set(initial.choice ?? "", initial.value ?? "");
  let choice = (alternatives.find(({ name }) => name === initial.choice) ?? alternatives[0]).name;
  const offered = spellings ? alternatives.filter(({ name }) => name === choice) : alternatives;
  const widgets = Object.fromEntries(
    offered.map(({ name, value: outline }) => [name, createWidget(outline, values.get(name), label)]),
  );
  let element = widgets[choice].element;
  if (!spellings) {
    const panel = createElement("div", {}, element);
    const captions = alternatives.map((option) => option.label || option.name);
    const radios = createChoices(choice, label, Object.keys(widgets), captions, "alternatives");
    radios.element.addEventListener("input", () => {
      choice = String(radios.getValue());
      panel.replaceChildren(widgets[choice].element);
    });
    element = createElement("div", {}, radios.element, panel);
  }
  return {
    element,
    getValue() {
      /** @type {Pair[]} */
      const pairs = offered.map(({ name }) => [name, widgets[name].getValue()]);
      const others = pairs.filter(([name, other]) => other && name !== choice);
      const chosen = { choice, value: widgets[choice].getValue() };
      return others.length ? { ...chosen, others } : chosen.value && chosen;
    },
    findElement: (path) => widgets[choice].findElement(path),
  };
}
