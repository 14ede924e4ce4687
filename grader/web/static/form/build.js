// Builds a form from the outline of a shape.

import { translate } from "../translate.js";
import { createChoices } from "./choices.js";
import { createList, createMap } from "./collections.js";
import { createOneOf, createRecord, createRow } from "./groups.js";
import { createInput, createSelect, createTextarea, wrapControl } from "./scalars.js";
import { createTable } from "./table.js";

const ESSAY = { class: "essay", spellcheck: "true", autocapitalize: "sentences" };

/** @type {import("../types.js").WidgetFactory<import("../types.js").Outline>} */
export function createWidget(outline, value, label, context) {
  const choice = outline.shape === "list" ? outline.item : outline;
  if (choice.shape === "choice" && choice.options.length === context.options.length) {
    const captions = context.options.map((option) => option.cloneNode(true));
    return createChoices(value, label, choice.options, captions, "options", choice !== outline);
  }
  switch (outline.shape) {
    case "part":
      return createWidget(outline.inner, value, label, context);
    case "refined": {
      // A notation is never an essay.
      const { inner } = outline;
      return createWidget(inner.shape === "text" ? { ...inner, long: false } : inner, value, label, context);
    }
    case "number":
    case "whole":
      return wrapControl(createInput(value, label, { class: "numeral" }));
    case "text":
      return wrapControl(createTextarea(value, label, outline.long ? ESSAY : {}));
    case "choice":
      return wrapControl(createSelect(value, label, outline.options, outline.labels));
    case "flag":
      return createChoices(value, label, ["yes", "no"], [translate("Yes"), translate("No")], "flag");
    case "row":
      return createRow(outline, value, label, context);
    case "list":
      return createList(outline, value, label, context);
    case "map":
      return createMap(outline, value, label, context);
    case "table":
      return createTable(outline, value, label, context);
    case "record":
      return createRecord(outline, value, label, context);
    case "one_of":
      return createOneOf(outline, value, label, context);
  }
}
