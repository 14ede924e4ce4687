// Downloads and uploads an answer file.

import { getErrorMessage } from "./api.js";
import { createButton, createElement, renderInlineCode, renderTrustedHtml } from "./dom.js";
import { translate, translatePlural } from "./translate.js";

/** @import { Question } from "./question.js" */
/** @import { SendRequest } from "./types.js" */
/** @typedef {{ buttons: HTMLElement[], notice: HTMLElement, uploadFile: (file: File) => Promise<void> }} FileControls */

/**
 * @param {Question[]} questions @param {SendRequest} sendRequest @param {boolean} isPractice
 * @param {(variant: string) => Promise<FileControls>} switchVariant Shows another practice variant.
 * @returns {FileControls}
 */
export function createFileControls(questions, sendRequest, isPractice, switchVariant) {
  const notice = createElement("div", { role: "status" });
  /** @param {...(Node | string)} content */
  const showNotice = (...content) => notice.replaceChildren(createElement("div", { class: "notice" }, ...content));
  /** @param {unknown} error */
  const showError = (error) => showNotice(...renderInlineCode(getErrorMessage(error)));

  async function downloadFile() {
    const answers = Object.fromEntries(questions.map((question) => [question.id, question.getAnswer()]));
    const { name, text } = await sendRequest("download", { answers });
    const href = URL.createObjectURL(new Blob([text], { type: "application/yaml" }));
    createElement("a", { href, download: name }).click();
  }

  /** @type {FileControls["uploadFile"]} */
  async function uploadFile(file) {
    const { answers, findings, variant } = await sendRequest("upload", file);
    if (variant) return (await switchVariant(variant)).uploadFile(file);
    const answered = questions.filter(({ id }) => Object.hasOwn(answers, id));
    const ids = answered
      .filter((question) => question.getAnswer() && !question.hasAnswer(answers[question.id]))
      .map(({ id }) => id)
      .join(", ");
    if (ids && !confirm(translate("Replace what you have typed for {ids}?", { ids }))) return;
    for (const question of answered) question.setAnswer(answers[question.id]);
    const hint = answered.length && !isPractice ? translate("Uploading submits nothing.") : "";
    const counts = { taken: answered.length, count: questions.length };
    const summary = translatePlural("Took {taken} of {count} answer.", "Took {taken} of {count} answers.", counts);
    showNotice(`${summary} ${hint}`, renderTrustedHtml(findings));
  }

  async function uploadSelectedFile() {
    if (!fileInput.files?.length) return;
    await uploadFile(fileInput.files[0]).catch(showError);
    fileInput.value = "";
  }

  const fileInput = createElement("input", { type: "file", hidden: "", change: uploadSelectedFile });
  const buttons = [
    createButton(translate("Download answers"), () => downloadFile().catch(showError)),
    createButton(translate("Upload answers"), () => fileInput.click()),
    fileInput,
  ];
  return { buttons, notice, uploadFile };
}
