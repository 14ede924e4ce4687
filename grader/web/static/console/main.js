// The staff's console. The server renders every page; this connects links, forms and keys to it.

import { createElement } from "../dom.js";
import { showSheet } from "../sheet.js";
import { formatPageUrl } from "../token.js";
import { mountAnswerEntry } from "./answer-entry.js";
import { deleteDraft, saveDraft } from "./drafts.js";
import { submitForm } from "./forms.js";
import { handleKey, restoreShortcutSetting } from "./keys.js";
import { handleMarkingClick, updateMarkingForm } from "./marking.js";
import { loadPage, openPage, pollPage, showError } from "./pages.js";
import { focusScriptForm, handleScriptKey } from "./scripts.js";

/** @import { Home } from "../types.js" */

/** @param {HTMLElement} main @param {Home} home */
export async function showConsole(main, home) {
  const student = new URLSearchParams(location.search).get("view");
  if (student) return showStudentView(main, home, student);
  await Promise.all(["report.css", "static/console/console.css"].map(loadStylesheet));
  document.querySelector('link[href$="/page.css"]')?.remove();
  addEventListener("pageshown", () => {
    updateMarkingForm();
    restoreShortcutSetting();
    focusScriptForm();
    const container = document.querySelector("[data-question]");
    if (container instanceof HTMLElement) mountAnswerEntry(container);
  });
  await loadPage(location.search);
  document.body.classList.add("console");
  addEventListener("popstate", () => loadPage(location.search).catch(showError));
  addEventListener("click", followLink);
  addEventListener("click", handleMarkingClick);
  addEventListener("keydown", handleKey);
  addEventListener("keydown", handleScriptKey);
  addEventListener("input", ({ target }) => {
    if (target instanceof Element && target.hasAttribute("name")) saveDraft(getForm(target));
    updateMarkingForm();
  });
  addEventListener("change", ({ target }) => {
    if (target instanceof HTMLSelectElement && target.form?.matches("[data-autosubmit]")) target.form.requestSubmit();
  });
  addEventListener("reset", ({ target }) => {
    if (target instanceof HTMLFormElement) deleteDraft(target);
    // The fields are reset after this event.
    setTimeout(updateMarkingForm);
  });
  addEventListener("submit", (event) => {
    if (!(event.target instanceof HTMLFormElement)) return;
    event.preventDefault();
    submitForm(event.target, event.submitter);
  });
  pollPage();
}

/** @param {HTMLElement} main @param {Home} home @param {string} student */
async function showStudentView(main, home, student) {
  const name = new URLSearchParams(location.search).get("sheet");
  const sheet = home.sheets.find((sheet) => sheet.name === name) ?? home.sheets[0];
  const href = formatPageUrl({ page: "student", sheet: sheet.name, student });
  main.before(createElement("nav", { class: "top" }, createElement("a", { href }, "Back to the console")));
  document.title = sheet.title;
  const who = `As ${student} sees it, read-only`;
  await showSheet(main, { ...home, who }, sheet, { query: { student }, isReadOnly: true });
}

/** @param {string} href */
function loadStylesheet(href) {
  return new Promise((resolve) => {
    document.head.append(createElement("link", { rel: "stylesheet", href, load: resolve, error: resolve }));
  });
}

/** @param {EventTarget | null} control */
const getForm = (control) => /** @type {HTMLInputElement | null} */ (control)?.form ?? null;

/** @param {MouseEvent} event */
function followLink(event) {
  const link = event.target instanceof Element ? event.target.closest('a[href^="?"]') : null;
  if (!(link instanceof HTMLAnchorElement) || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  if (link.search.startsWith("?page=")) openPage(link.search + link.hash).catch(showError);
  else location.assign(formatPageUrl(link.search));
}
