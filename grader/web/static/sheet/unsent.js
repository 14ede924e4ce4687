// Lists what has not been submitted, and submits all of it in one action.

import { getErrorMessage } from "../api.js";
import { requestConfirmation } from "../dialog.js";
import { createButton, createElement } from "../dom.js";
import { translate, translatePlural } from "../translate.js";
import { createQuestionLink } from "./outline.js";

/** @import { Question } from "../question.js" */

/** @param {Question[]} questions @param {() => Promise<void>} refreshPage */
export function createUnsentPanel(questions, refreshPage) {
  const content = createElement("div");
  const message = createElement("p", { role: "status" });
  let isSubmitting = false;

  async function submitAll() {
    // Another device may have newer drafts, which the old text of this tab must not replace.
    await refreshPage();
    const unsent = questions.filter(({ isUnsent, hasConflict }) => isUnsent && !hasConflict);
    if (!unsent.length) return;
    const items = unsent.map(({ heading, id, feedback, noticeText }) => {
      const details = createElement("small", {}, [id, feedback.attempts, noticeText].filter(Boolean).join(" · "));
      return createElement("li", {}, ...heading.cloneNode(true).childNodes, details);
    });
    const list = createElement("ul", {}, ...items);
    if (!(await requestConfirmation(translate("Submit these answers?"), translate("Submit"), list))) return;
    let acceptsPenalty;
    for (const question of unsent) {
      acceptsPenalty = await question.submitAnswer(acceptsPenalty);
      if (acceptsPenalty === false) break;
    }
    const submittedCount = unsent.filter(({ isUnsent, isResultCurrent }) => !isUnsent && isResultCurrent).length;
    message.textContent = translatePlural(
      "{submittedCount} of {count} answer was submitted.",
      "{submittedCount} of {count} answers were submitted.",
      { submittedCount, count: unsent.length },
    );
  }

  async function handleClick() {
    if (isSubmitting) return;
    isSubmitting = true;
    message.textContent = "";
    await submitAll().catch((error) => (message.textContent = getErrorMessage(error)));
    isSubmitting = false;
    if (message.textContent || questions.some(({ hasConflict }) => hasConflict)) element.focus();
  }

  /** @param {string} label @param {Question[]} members */
  function createList(label, members) {
    const links = members.map(createQuestionLink);
    for (const [index, { data }] of members.entries()) if (data.title) links[index].append(` (${data.id})`);
    return members.length ? [createElement("p", { class: "links" }, createElement("b", {}, label), ...links)] : [];
  }

  function update() {
    const unsent = questions.filter(({ isUnsent }) => isUnsent);
    const open = questions.filter(({ feedback }) => !feedback.closed);
    const blank = open.filter(({ isUnsent, feedback }) => !isUnsent && !feedback.counts);
    const unreadable = open.filter(({ isUnsent, feedback }) => !isUnsent && feedback.status === "invalid");
    const lists = [
      ...createList(translate("Not submitted"), unsent),
      ...createList(translate("Could not be read"), unreadable),
      ...createList(translate("No answer"), blank),
    ];
    const title = lists.length ? translate("Still to do") : translate("Nothing is left to submit");
    content.replaceChildren(createElement("h2", {}, title), ...lists);
    for (const button of buttons) {
      button.hidden = !unsent.length;
      button.textContent = translatePlural("Submit {count} unsent answer", "Submit {count} unsent answers", {
        count: unsent.length,
      });
    }
  }

  const buttons = [0, 1].map(() => createButton("", handleClick, { class: "primary" }));
  const element = createElement("div", { class: "card remaining", tabindex: -1 }, content, message, buttons[0]);
  return { element, outlineButton: buttons[1], update };
}
