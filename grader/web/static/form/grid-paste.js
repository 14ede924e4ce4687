// Pastes a table into a grid. The server splits the text into cells.

import { createElement, createId, dispatchInput, renderInlineCode } from "../dom.js";
import { translate } from "../translate.js";
import { getCells, isFilled } from "./grid-keys.js";

/** @import { FormContext, TableOutline } from "../types.js" */

/**
 * Returns the grid's help text, which also reports what a paste left out.
 * @param {HTMLTableSectionElement} body @param {TableOutline} outline @param {FormContext["parseTable"]} parseTable
 * @param {() => HTMLTableRowElement} createGridRow
 */
export function enablePasting(body, outline, parseTable, createGridRow) {
  const helpText = translate("Rows are added as you type. You can also paste a table.");
  const help = createElement("p", { class: "doc", id: createId(), "aria-live": "polite" }, helpText);

  body.addEventListener("paste", async (event) => {
    const text = event.clipboardData?.getData("text/plain") ?? "";
    const startCell = event.target;
    if (!(startCell instanceof HTMLInputElement) || !/[\t\n|]/.test(text.trim())) return;
    const startRow = /** @type {HTMLTableRowElement} */ (startCell.closest("tr"));
    event.preventDefault();
    body.ariaBusy = "true";
    const start_column = getCells(startRow).indexOf(startCell);
    const { rows = [], has_headings, note, refusal } = await parseTable({ ...outline, text, start_column });
    body.ariaBusy = null;
    help.replaceChildren(...renderInlineCode(refusal || note || helpText));
    help.className = refusal ? "doc refused" : note ? "notice" : "doc";
    // The start row may have been removed during the request.
    if (rows.length && startRow.isConnected) fillRows(rows, startRow.sectionRowIndex, has_headings);
  });

  /** @param {(string | null)[][]} rows @param {number} rowIndex @param {boolean} [hasHeadings] */
  function fillRows(rows, rowIndex, hasHeadings) {
    // A whole table replaces the old one, unless it is pasted below it.
    const isWhole = !rows[0].includes(null) && (hasHeadings || (rowIndex === 0 && rows.length > 1));
    const isReplacement = isWhole && [...body.rows].slice(rowIndex).some(isFilled);
    if (isReplacement) {
      body.replaceChildren();
      rowIndex = 0;
    }
    for (const texts of rows) {
      const row = body.rows[rowIndex++] ?? body.appendChild(createGridRow());
      for (const [index, cell] of getCells(row).entries()) cell.value = texts[index] ?? cell.value;
    }
    if (isReplacement && document.activeElement === document.body) getCells(body)[0].focus();
    dispatchInput(body);
  }

  return help;
}
