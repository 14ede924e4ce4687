// A grid that grows as it is filled, so that its size does not reveal the solution.

import { createButton, createElement, dispatchInput } from "../dom.js";
import { translate } from "../translate.js";
import { getCells, getControls, isFilled, moveFocus } from "./grid-keys.js";
import { enablePasting } from "./grid-paste.js";
import { renderName } from "./labels.js";
import { createInput } from "./scalars.js";
import { asList, asObject } from "./values.js";

/** @import { ColumnOutline, Pair, TableOutline, WidgetFactory } from "../types.js" */

const MIN_ROW_COUNT = 3;
const CHARACTER_PIXELS = 9.6;
const ROW_MARGIN_PIXELS = 84;

/** @type {WidgetFactory<TableOutline>} */
export function createTable(outline, value, label, { parseTable }) {
  const { columns } = outline;
  const widths = columns.map(estimatePixels);
  const body = createElement("tbody", { input: updateRows, keydown: moveFocus });
  const help = enablePasting(body, outline, parseTable, createGridRow);
  const headings = columns.map(({ heading, label = heading }, index) =>
    createElement("th", { scope: "col", width: widths[index] }, ...renderName(label)),
  );
  const headRow = createElement("tr", {}, createElement("td"), ...headings, createElement("td"));
  const attributes = { class: "grid", "aria-label": label, "aria-describedby": help.id };
  const grid = createElement("table", attributes, createElement("thead", {}, headRow), body);
  const ruler = createElement("div");
  const element = createElement("div", {}, ruler, grid, help);
  const getFilledRows = () => [...body.rows].filter(isFilled);
  // Where the columns do not fit, each row wraps and repeats the headings.
  const minWidth = widths.reduce((sum, width) => sum + width, ROW_MARGIN_PIXELS);
  grid.style.maxWidth = `${1.8 * minWidth}px`;
  new ResizeObserver(() => grid.classList.toggle("wrapped", ruler.clientWidth < minWidth)).observe(ruler);

  /** @type {(pairs?: Pair[]) => HTMLTableRowElement} */
  function createGridRow(pairs = []) {
    const cells = columns.map(({ heading, label = heading }, index) => {
      const input = createInput(findCellValue(columns, pairs, index), "", { enterkeyhint: "next" });
      return createElement("td", { "data-heading": label }, input);
    });
    const insertButton = createButton("+", () => insertRowAbove(row), { class: "icon", tabindex: -1 });
    const removeButton = createButton("×", () => removeRow(row), { class: "icon", tabindex: -1 });
    const tools = createElement("td", { class: "tools" }, insertButton, removeButton);
    const row = createElement("tr", {}, createElement("th", { scope: "row" }), ...cells, tools);
    return row;
  }

  /** @param {HTMLTableRowElement} row */
  function insertRowAbove(row) {
    getCells(body.insertBefore(createGridRow(), row))[0].focus();
    updateRows();
  }

  /** @param {HTMLTableRowElement} row */
  function removeRow(row) {
    const rowIndex = row.sectionRowIndex;
    row.remove();
    dispatchInput(body);
    getCells(body.rows[Math.min(rowIndex, body.rows.length - 1)])[0].focus();
  }

  /** Keeps an empty last row, and numbers the rows as findings do: empty rows in between are skipped. */
  function updateRows() {
    while (body.rows.length < MIN_ROW_COUNT || isFilled(body.rows[body.rows.length - 1])) body.append(createGridRow());
    const lastFilledIndex = getFilledRows().at(-1)?.sectionRowIndex ?? -1;
    let rowCount = 0;
    for (const [rowIndex, row] of [...body.rows].entries()) {
      const number = rowIndex > lastFilledIndex || isFilled(row) ? String(++rowCount) : "";
      if (row.dataset.number === number) continue;
      row.dataset.number = number;
      row.cells[0].textContent = number || "·";
      const name = number ? translate("row {number}", { number }) : translate("empty row");
      const labels = [
        ...columns.map(({ heading, label = heading }) => `${label}, ${name}`),
        translate("Insert above {name}", { name }),
        translate("Remove {name}", { name }),
      ];
      for (const [index, control] of getControls(row).entries()) control.ariaLabel = control.title = labels[index];
    }
  }

  for (const row of asList(value)) body.append(createGridRow(asObject(row).pairs));
  updateRows();
  return {
    element,
    getValue() {
      /** @type {(row: Element) => Pair[]} */
      const getPairs = (row) => getCells(row).map((cell, index) => [columns[index].heading, cell.value.trim()]);
      const rows = getFilledRows().map((row) => ({ pairs: getPairs(row) }));
      return rows.length ? rows : "";
    },
    findElement([rowIndex, name]) {
      return (
        getCells(getFilledRows()[Number(rowIndex)])[columns.findIndex((column) => column.name === name)] ?? element
      );
    },
  };
}

/** @param {ColumnOutline} column */
function estimatePixels({ heading, label = heading, cell }) {
  const lengths = cell.shape === "choice" ? (cell.labels ?? cell.options).map((option) => option.length) : [4];
  return Math.ceil(CHARACTER_PIXELS * (1 + Math.max(3, 0.85 * label.length, ...lengths)));
}

/**
 * A draft has the headings of its time. A column that was renamed since is found by its index.
 * @param {ColumnOutline[]} columns @param {Pair[]} pairs @param {number} index
 */
function findCellValue(columns, pairs, index) {
  const values = new Map(pairs);
  const isRenamed = pairs.length === columns.length && !columns.some(({ heading }) => heading === pairs[index][0]);
  return values.get(columns[index].heading) ?? (isRenamed ? pairs[index][1] : values.get(columns[index].name));
}
