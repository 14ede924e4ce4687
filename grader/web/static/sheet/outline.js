// The list of exercises with the state of each. On a narrow screen it is a popover.

import { createElement, renderTrustedHtml } from "../dom.js";
import { translate } from "../translate.js";

/** @import { Question } from "../question.js" */

/** @param {Question} question */
export function createQuestionLink({ heading, element }) {
  /** @param {Event} event */
  function goToQuestion(event) {
    // The URL's fragment may hold the token.
    event.preventDefault();
    document.getElementById("outline")?.hidePopover();
    heading.focus({ preventScroll: true });
    (element.matches(".stem + *") ? element.parentElement : element)?.scrollIntoView();
  }
  const title = createElement("span", {}, ...heading.cloneNode(true).childNodes);
  return createElement("a", { href: `#${element.id}`, click: goToQuestion }, title);
}

/** @param {Question} question */
function createItem(question) {
  const link = createQuestionLink(question);
  const state = createElement("span", { class: "state" });
  link.append(state);
  function updateState() {
    const { verdict } = question.feedback;
    const isUnsent = question.isUnsent || (!verdict && question.getAnswer());
    const label = isUnsent ? question.describeUnsent() : translate("No answer");
    const icon = createElement("i", { "aria-hidden": "true" }, isUnsent ? "•" : "");
    if (verdict && !isUnsent) state.innerHTML = verdict;
    else
      state.replaceChildren(createElement("span", { class: `status ${isUnsent ? "unsent" : "blank"}` }, icon, label));
    link.title = state.firstChild?.lastChild?.textContent?.trim() ?? "";
  }
  question.element.addEventListener("answerchanged", updateState);
  updateState();
  return link;
}

/** @param {Question[]} questions @param {Element} summary Always in view. @param {...(Node | false)} actions */
export function createOutline(questions, summary, ...actions) {
  const links = questions.map(createItem);
  const items = questions.flatMap(({ data }, index) => {
    const title = renderTrustedHtml(data.stem).querySelector("h2")?.childNodes;
    links[index].classList.toggle("nested", data.is_part);
    return title ? [createElement("p", {}, ...title), links[index]] : [links[index]];
  });
  const element = createElement(
    "nav",
    { class: "outline", "aria-label": translate("Exercises") },
    summary,
    createElement("button", { popovertarget: "outline" }, translate("Exercises")),
    createElement("div", { id: "outline", popover: "" }, createElement("div", {}, ...items), ...actions),
  );
  /** @param {number} currentIndex */
  function markCurrent(currentIndex) {
    for (const [index, link] of links.entries()) link.ariaCurrent = String(index === currentIndex);
  }
  return { element, markCurrent };
}
