// How many exercises are done, the total, and the time that remains.

import { createElement } from "../dom.js";
import { translate } from "../translate.js";

/** @import { Question } from "../question.js" */
/** @import { Responses } from "../types.js" */

/** @param {number[]} values */
const sumScores = (values) => Math.round(100 * values.reduce((a, b) => a + b, 1e-9)) / 100;

/** @param {Question[]} questions @param {boolean} isPractice */
export function createProgress(questions, isPractice) {
  const counter = createElement("p");
  const bar = createElement("progress", { max: questions.length, "aria-hidden": "true" });
  const total = createElement("p", { class: "total" });
  const countdown = createElement("p", { class: "countdown" });
  const language = document.documentElement.lang;

  /** @param {string} serverTotal */
  function update(serverTotal) {
    const done = questions.filter(({ feedback }) =>
      isPractice ? feedback.verdict && feedback.status !== "blank" : feedback.counts,
    );
    const counts = { done: done.length, count: questions.length };
    bar.value = done.length;
    counter.textContent = isPractice
      ? translate("{done} of {count} checked", counts)
      : translate("{done} of {count} answered", counts);
    // Without the server's total, add up the scores that are shown. A withheld one is in no response.
    const scores = questions.flatMap(({ feedback }) => feedback.score ?? []);
    const maxScores = questions.map(({ data }) => (isPractice && data.is_manual ? 0 : data.max_score));
    const sums = { score: sumScores(scores), max: sumScores(maxScores) };
    const sum = isPractice
      ? translate("Total: {score} / {max}", sums)
      : translate("Marks shown: {score} / {max}", sums);
    total.textContent = serverTotal || (scores.length ? sum : "");
  }

  /** @param {Responses["sheet"]["deadline"]} deadline @param {number} elapsedSeconds Since it was received. */
  function showCountdown(deadline, elapsedSeconds) {
    const seconds = (deadline?.seconds ?? 0) - elapsedSeconds;
    countdown.hidden = seconds <= 0;
    countdown.classList.toggle("urgent", seconds < 3600);
    // Rounding down never promises more time than there is.
    const units = /** @type {const} */ ([
      ["day", 86400],
      ["hour", 3600],
      ["minute", 60],
    ]);
    const [unit, length] = units.find(([, length]) => seconds >= 2 * length) ?? ["second", 1];
    const time = new Intl.RelativeTimeFormat(language).format(Math.floor(seconds / length), unit);
    countdown.textContent = deadline?.is_late
      ? translate("Late answers close {time}", { time })
      : translate("Due {time}", { time });
  }

  const element = createElement("div", { class: "progress" }, total, counter, countdown, bar);
  return { element, update, showCountdown };
}
