// The page of one sheet.

import { requestJson } from "./api.js";
import { createButton, createElement, renderInlineCode, renderTitle, renderTrustedHtml } from "./dom.js";
import { BrowserDraft, ServerDraft } from "./drafts.js";
import { createFileControls } from "./files.js";
import { Question } from "./question.js";
import { createOutline } from "./sheet/outline.js";
import { startPolling } from "./sheet/polling.js";
import { createProgress } from "./sheet/progress.js";
import { trackScrolling } from "./sheet/scroll.js";
import { createUnsentPanel } from "./sheet/unsent.js";
import { drawRandomVariant, getUrlVariant, selectVariant } from "./sheet/variants.js";
import { formatPageUrl } from "./token.js";
import { translate } from "./translate.js";

/** @import { FileControls } from "./files.js" */
/** @import { Home, Query, Responses, SendRequest, SheetSummary } from "./types.js" */

/**
 * @param {HTMLElement} main @param {Home} home @param {SheetSummary} sheet
 * @param {{ query?: Query, isReadOnly?: boolean }} options For staff, who look at a student's page.
 * @returns {Promise<FileControls>}
 */
export async function showSheet(main, home, sheet, options = {}) {
  const isPractice = home.role === "practice";
  const mode = options.isReadOnly ? "read-only" : isPractice ? "practice" : "marked";
  const hasVariants = isPractice && sheet.varies;
  /** @type {Query} */
  const query = { sheet: sheet.name, ...(hasVariants && { variant: selectVariant(sheet.name) }), ...options.query };
  const page = await requestJson("sheet", query);
  /** @type {SendRequest} */
  const sendRequest = (endpoint, body, extraQuery) => {
    const sentBody =
      isPractice && endpoint === "submit" ? addEarlierAnswers(questions, extraQuery?.exercise, body) : body;
    return requestJson(endpoint, { ...query, ...extraQuery }, sentBody);
  };
  /** @type {Question[]} */
  const questions = page.questions.map((data) => {
    const draft = isPractice ? new BrowserDraft(query, data) : new ServerDraft(home, query, data);
    return new Question(data, sendRequest, draft, mode);
  });

  const terms = createElement("div", { class: "terms" });
  const alert = createElement("p", { class: "notice banner", role: "alert" });
  let total = "";
  const progress = createProgress(questions, isPractice);
  /** @param {Responses["sheet"]} state */
  function showState(state) {
    const hadTerms = terms.textContent;
    terms.replaceChildren(...state.terms.map((text) => createElement("p", {}, ...renderInlineCode(text))));
    total = state.total;
    for (const question of questions) {
      const data = state.questions.find(({ id, problem }) => id === question.id && problem === question.data.problem);
      if (data) question.applyUpdate(data);
      if (!data || state.questions.length > questions.length)
        alert.textContent = translate("This sheet has changed. Reload the page to see it. Your drafts are kept.");
      // The terms of practice change when the marks are released.
      if (hadTerms && hadTerms !== terms.textContent) question.recheck();
    }
    updateSummaries();
  }
  const refreshPage = startPolling(query, page, showState, progress.showCountdown);
  const unsent = mode === "marked" ? createUnsentPanel(questions, refreshPage) : null;
  function updateSummaries() {
    progress.update(total);
    unsent?.update();
    if (isPractice && !alert.textContent && questions.some(({ draft }) => draft.isUnsaved))
      alert.textContent = translate("This browser does not save your drafts. Download them before you leave.");
  }
  function discardTotal() {
    total = "";
    updateSummaries();
  }
  for (const question of questions) {
    question.element.addEventListener("answerchanged", updateSummaries);
    question.element.addEventListener("answersubmitted", () => {
      if (!isPractice) refreshPage().catch(discardTotal);
      else for (const other of questions) if (other.data.sources.includes(question.id)) other.recheck();
    });
  }
  window.onbeforeunload = (event) => {
    if (questions.some(({ draft }) => draft.isUnsaved)) event.preventDefault();
  };
  window.onstorage = window.onpageshow = () => {
    if (isPractice) for (const question of questions) question.followStorage();
  };

  /** @param {string} variant */
  function switchVariant(variant) {
    history.pushState(null, "", formatPageUrl({ ...query, variant }));
    return showSheet(main, home, sheet);
  }
  window.onpopstate = () => hasVariants && getUrlVariant() !== query.variant && location.reload();
  const files = createFileControls(questions, sendRequest, isPractice, switchVariant);
  const openRandomVariant = () => location.assign(formatPageUrl({ ...query, variant: drawRandomVariant() }));
  const header = createElement(
    "header",
    {},
    createElement("p", { class: "eyebrow" }, hasVariants ? translate("Practice, variant {variant}", query) : home.who),
    createElement("h1", {}, ...renderTitle(sheet)),
    terms,
    mode !== "read-only" &&
      createElement(
        "div",
        { class: "actions" },
        hasVariants && createButton(translate("Another variant"), openRandomVariant),
        ...files.buttons,
      ),
    files.notice,
  );
  const outline = createOutline(questions, progress.element, unsent?.outlineButton ?? false);
  const cards = createElement("div", { class: "cards" }, ...arrangeCards(questions), unsent?.element ?? false);
  showState(page);
  document.body.classList.add("answering");
  main.replaceChildren(header, outline.element, cards, alert);
  const sections = questions.map(({ element }) => element);
  const loaded = Promise.all(questions.map((question) => question.restore()));
  trackScrolling(sections, `scroll of ${JSON.stringify(query)}`, loaded, outline.markCurrent);
  return files;
}

/**
 * Returns a card for each exercise, and one for each stem with its parts.
 * @param {Question[]} questions
 */
function arrangeCards(questions) {
  const cards = [];
  for (const { data, element } of questions) {
    if (data.stem || !data.is_part) cards.push(renderTrustedHtml(data.stem, { class: "card" }));
    const card = cards[cards.length - 1];
    card.append(element);
    if (data.editor && "plane" in data.editor) markRepeatedPlot(data.stem ? card : element, data.editor.plane.html);
  }
  return cards;
}

/**
 * An editor draws over the question's plot, so CSS hides the copy just above it.
 * @param {Element} container @param {string} plotHtml
 */
function markRepeatedPlot(container, plotHtml) {
  const plot = renderTrustedHtml(plotHtml).querySelector("svg");
  for (const svg of container.querySelectorAll(".question figure svg"))
    if (svg.isEqualNode(plot)) svg.closest("figure")?.classList.add("in-editor");
}

/**
 * A practice server stores nothing, so a part is posted with the answers that it is graded with.
 * @param {Question[]} questions @param {string | undefined} exerciseId @param {unknown} answer
 */
function addEarlierAnswers(questions, exerciseId, answer) {
  const sourceIds = questions.find(({ id }) => id === exerciseId)?.data.sources ?? [];
  const sources = questions.filter(({ id }) => sourceIds.includes(id));
  const earlier = Object.fromEntries(sources.map((source) => [source.id, source.getAnswer()]));
  return sources.length ? { answer, earlier } : answer;
}
