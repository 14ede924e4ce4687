// Posts the answers to one question. An older tab or device never overwrites a newer draft.

import { createQueue } from "../api.js";
import { createButton, createElement, focusFirstControl } from "../dom.js";
import { translate } from "../translate.js";

/** @import { Draft, DraftState, FormValue, Query, QuestionData, Responses, SendRequest } from "../types.js" */
/** @import { AnswerInput } from "./answer-input.js" */

/**
 * @param {QuestionData} question @param {SendRequest} sendRequest @param {Draft} draft @param {AnswerInput} input
 * @param {() => void} showDraft Loads the draft into the form, and posts it.
 */
export function createPoster(question, sendRequest, draft, input, showDraft) {
  const element = createElement("div", { role: "alert" });
  // A post needs the draft version from the response to the previous one.
  const enqueue = createQueue();
  /** @type {Set<string>} The server may have saved any of these, even if its response was lost. */
  let postedJsons = new Set();

  /** @param {FormValue} answer @param {DraftState} state */
  function acknowledgeDraft(answer, state) {
    draft.acknowledge?.(answer, state);
    element.replaceChildren();
  }

  /** @param {FormValue} newerAnswer @param {DraftState} state */
  function handleConflict(newerAnswer, state) {
    /** @param {FormValue} answer */
    const resolveWith = (answer) => {
      draft.save(answer);
      acknowledgeDraft(newerAnswer, state);
      showDraft();
    };
    if (postedJsons.has(JSON.stringify(newerAnswer))) return resolveWith(input.form.getValue());
    const actions = createElement(
      "div",
      { class: "actions", click: () => element.firstChild || focusFirstControl(input.element) },
      createButton(translate("Show the newer draft"), () => resolveWith(newerAnswer)),
      createButton(translate("Save this version instead"), () => resolveWith(input.form.getValue())),
    );
    const text = translate(
      "You saved a newer draft in another tab or on another device. The version shown here is not saved.",
    );
    element.replaceChildren(createElement("div", { class: "notice" }, text, actions));
  }

  /**
   * @template {"preview" | "submit"} E
   * @param {E} endpoint @param {FormValue} answer @param {Query} extraQuery
   * @returns {Promise<Responses[E]>}
   */
  const postAnswer = (endpoint, answer, extraQuery = {}) =>
    enqueue(async () => {
      const json = JSON.stringify(answer);
      postedJsons.add(json);
      const query = { exercise: question.id, problem: question.problem, ...draft.getQuery(), ...extraQuery };
      // The editor's inputs may have changed while this post was queued.
      if (endpoint === "preview") Object.assign(query, input.getPreviewQuery());
      const response = await sendRequest(endpoint, answer, query);
      if (response.draft?.newer !== undefined) handleConflict(JSON.parse(response.draft.newer), response.draft);
      else if (response.draft) {
        postedJsons = new Set([json]);
        acknowledgeDraft(answer, response.draft);
      }
      return response;
    });

  return { element, postAnswer };
}
