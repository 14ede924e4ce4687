// Where the answers that are being typed are saved. The keys and values are a stored format.

import { browserStorage, tabStorage } from "./storage.js";

/** @import { Draft, DraftState, FormValue, Home, Query, QuestionData } from "./types.js" */

/**
 * In practice the browser stores the draft, and the answer that was checked last.
 * @implements {Draft}
 */
export class BrowserDraft {
  /** @param {Query} query @param {QuestionData} question */
  constructor(query, question) {
    const formatKey = (/** @type {Query} */ scope) => JSON.stringify(["Practice", scope, question.id]);
    this.key = formatKey(question.varies ? query : { sheet: query.sheet });
    // 0.1.0 had a draft for each variant, also where the exercise does not vary.
    this.variantKey = formatKey(query);
    const variantDraft = browserStorage.get(this.variantKey);
    if (variantDraft && !browserStorage.get(this.key)) this.save(JSON.parse(variantDraft));
  }

  get isUnsaved() {
    return !browserStorage.isPersistent && Boolean(this.load());
  }

  load() {
    return JSON.parse(browserStorage.get(this.variantKey) ?? browserStorage.get(this.key) ?? '""');
  }

  /** @param {FormValue} value */
  save(value) {
    browserStorage.set(this.key, JSON.stringify(value));
    if (this.variantKey !== this.key && browserStorage.isPersistent) browserStorage.set(this.variantKey, null);
  }

  loadChecked() {
    return browserStorage.get(`${this.key} checked`) ?? undefined;
  }

  /** @param {string} json */
  saveChecked(json) {
    browserStorage.set(`${this.key} checked`, json);
  }

  getQuery() {
    return {};
  }
}

/**
 * With a personal link the server stores the draft. The tab stores only an unsent one, with the version that it
 * was based on, so that the next user of a shared computer finds nothing.
 * @implements {Draft}
 */
export class ServerDraft {
  #key;
  #question;
  #savedJson;
  /** @type {{ version: number, problem: string }} */
  #base;

  /** @param {Home} home @param {Query} query @param {QuestionData} question */
  constructor(home, query, question) {
    this.#key = JSON.stringify([home.who, query, question.id]);
    this.#question = question;
    this.#savedJson = question.draft ?? '""';
    const version = this.isUnsaved ? 0 : (question.draft_version ?? 0);
    this.#base = { version, problem: question.problem, ...JSON.parse(tabStorage.get(`${this.#key} base`) ?? "{}") };
  }

  get isUnsaved() {
    return Boolean(tabStorage.get(this.#key));
  }

  load() {
    return JSON.parse(tabStorage.get(this.#key) ?? this.#savedJson);
  }

  /** @param {FormValue} value */
  save(value) {
    this.#base.problem = this.#question.problem;
    this.#storeUnsent(JSON.stringify(value));
  }

  getQuery() {
    // Text that was typed for an earlier problem does not answer this one until it is edited.
    const isEdited = this.isUnsaved && this.#base.problem === this.#question.problem;
    return { draft_version: String(this.#base.version), ...(!isEdited && { unedited: "true" }) };
  }

  /** @param {FormValue} value @param {DraftState} state */
  acknowledge(value, { version }) {
    if (version < this.#base.version) return;
    this.#base.version = version;
    this.#savedJson = JSON.stringify(value);
    const unsentJson = tabStorage.get(this.#key);
    this.#storeUnsent(unsentJson && unsentJson !== this.#savedJson ? unsentJson : null);
  }

  /** @param {string | null} json */
  #storeUnsent(json) {
    tabStorage.set(this.#key, json);
    tabStorage.set(`${this.#key} base`, json && JSON.stringify(this.#base));
  }
}
