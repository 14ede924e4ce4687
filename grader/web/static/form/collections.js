// Lists and maps, whose entries the student adds and removes.

import { createButton, createElement, dispatchInput, focusFirstControl } from "../dom.js";
import { translate } from "../translate.js";
import { createInput, createTextarea, wrapControl } from "./scalars.js";
import { asList, asObject } from "./values.js";

/** @import { Entry, ListOutline, MapOutline, Outline, Pair, WidgetFactory } from "../types.js" */

/** @type {(outline: Outline) => string} */
const getShape = (outline) => ("inner" in outline ? getShape(outline.inner) : outline.shape);
/** @param {Outline} outline */
const isScalar = (outline) => ["number", "whole", "choice", "flag", "text"].includes(getShape(outline));

/** @type {WidgetFactory<ListOutline>} */
export function createList({ item }, value, label, { createWidget }) {
  // The server splits the text, which is faster to type than one field per item.
  if (getShape(item) === "text") {
    const placeholder = item.shape === "text" ? translate("Separate with commas") : translate("One on each line");
    return wrapControl(createTextarea(Array.isArray(value) ? value.join(", ") : value, label, { placeholder }));
  }
  const noun = translate("item");
  const { element, getFilledEntries } = createEntryList(noun, isScalar(item), asList(value), (itemValue, number) => {
    const widget = createWidget(item, itemValue, `${label} ${number}`);
    return { ...widget, children: [widget.element] };
  });
  return {
    element,
    getValue: () => (getFilledEntries().length ? getFilledEntries().map((entry) => entry.getValue()) : ""),
    findElement: ([index, ...rest]) => getFilledEntries()[Number(index)]?.findElement(rest) ?? element,
  };
}

/** @type {WidgetFactory<MapOutline>} */
export function createMap({ key, value: valueOutline }, value, label, { createWidget }) {
  const isCompact = isScalar(valueOutline);
  const initialPairs = asObject(value).pairs ?? [];
  const { element, getFilledEntries } = createEntryList(key, isCompact, initialPairs, (pair, number, siblings) => {
    const defaultName = isCompact ? "" : findUnusedName(key[0].toLowerCase(), siblings);
    const name = `${key} ${number}`;
    const attributes = { class: "name", placeholder: key };
    const nameInput = createInput(pair?.[0] ?? defaultName, translate("Name of {name}", { name }), attributes);
    const widget = createWidget(valueOutline, pair?.[1], translate("{label} for {name}", { label, name }));
    if (widget.element.matches(".numeral")) widget.element.setAttribute("placeholder", translate("number"));
    const getName = () => nameInput.value.trim();
    return {
      children: [nameInput, widget.element],
      getName,
      getValue: () =>
        widget.getValue() || !["", defaultName].includes(getName()) ? [getName(), widget.getValue()] : "",
      findElement: (path) => (path.length ? widget.findElement(path) : nameInput),
    };
  });
  return {
    element,
    getValue() {
      const pairs = /** @type {Pair[]} */ (getFilledEntries().map((entry) => entry.getValue()));
      return pairs.length ? { pairs } : "";
    },
    findElement: ([name, ...rest]) =>
      getFilledEntries()
        .find((entry) => entry.getName?.() === name)
        ?.findElement(rest) ?? element,
  };
}

/** @param {string} prefix @param {Entry[]} entries */
function findUnusedName(prefix, entries) {
  let number = 1;
  while (entries.some((entry) => entry.getName?.() === prefix + number)) number++;
  return prefix + number;
}

/**
 * A compact list always ends with an empty entry. Any other has a button that adds one.
 * @template T
 * @param {string} noun @param {boolean} isCompact @param {T[]} initialValues
 * @param {(value: T | undefined, number: number, siblings: Entry[]) => Entry} createEntry
 */
function createEntryList(noun, isCompact, initialValues, createEntry) {
  /** @type {Entry[]} */
  const entries = [];
  const container = createElement("div", {
    class: isCompact ? "entries small" : "entries large",
    input: ensureEmptyEntry,
  });
  const addButton = createButton(translate("Add {noun}", { noun }), () => focusFirstControl(addEntry()));
  let createdCount = 0;

  /** @param {T} [value] */
  function addEntry(value) {
    const entry = createEntry(value, ++createdCount, entries);
    const name = `${noun} ${createdCount}`;
    const removeButton = createButton("×", () => removeEntry(entry), {
      class: "icon",
      "aria-label": translate("Remove {name}", { name }),
    });
    const attributes = isCompact ? { class: "entry" } : { class: "entry field", role: "group", "aria-label": name };
    entries.push(entry);
    return container.appendChild(createElement("div", attributes, ...entry.children, removeButton));
  }

  /** @param {Entry} entry */
  function removeEntry(entry) {
    const index = entries.indexOf(entry);
    entries.splice(index, 1);
    container.children[index].remove();
    dispatchInput(container);
    if (isCompact) focusFirstControl(container.children[Math.min(index, entries.length - 1)]);
    else addButton.focus();
  }

  function ensureEmptyEntry() {
    if (isCompact && entries.at(-1)?.getValue() !== "") addEntry();
  }

  for (const value of initialValues.length ? initialValues : [undefined]) addEntry(value);
  ensureEmptyEntry();
  return {
    element: createElement("div", {}, container, !isCompact && addButton),
    getFilledEntries: () => entries.filter((entry) => entry.getValue()),
  };
}
