// Lists findings, and highlights the controls that their paths name. The form keeps its size, so nothing moves.

import { CONTROL_SELECTOR, createButton, createId, renderTrustedHtml } from "../dom.js";
import { translate } from "../translate.js";

/** @import { Finding, Widget } from "../types.js" */

const MAX_SHORT_FORM_CONTROLS = 8;

export class FieldFindings {
  #className;
  #container;
  /** @type {{ note: HTMLElement, control?: HTMLElement }[]} */
  #entries = [];

  /**
   * @param {string} className The class of each note, and of a control that has one.
   * @param {HTMLElement} container Holds the notes.
   */
  constructor(className, container) {
    this.#className = className;
    this.#container = container;
  }

  /** @param {Finding[]} findings @param {Pick<Widget, "findElement"> | null} form */
  show(findings, form) {
    this.clear();
    for (const finding of findings) {
      const note = renderTrustedHtml(finding.html, { class: `note ${this.#className}`, id: createId() });
      const target = finding.path.length ? form?.findElement(finding.path) : undefined;
      this.#container.append(note);
      const isHighlighted = target?.matches(CONTROL_SELECTOR) && (this.#className === "judged" || !finding.unfinished);
      const control = isHighlighted ? target : undefined;
      this.#entries.push({ note, control });
      if (!control) continue;
      const controlCount = control.closest(".fields")?.querySelectorAll(CONTROL_SELECTOR).length ?? 0;
      if (controlCount > MAX_SHORT_FORM_CONTROLS) note.querySelector("p")?.after(createFieldLink(control));
      control.classList.add(this.#className);
      updateAria(control, (ids) => [...ids, note.id]);
    }
  }

  clear() {
    for (const { note, control } of this.#entries.splice(0)) {
      note.remove();
      if (!control) continue;
      control.classList.remove(this.#className);
      updateAria(control, (ids) => ids.filter((id) => id !== note.id));
    }
  }
}

/** @param {HTMLElement} control */
function createFieldLink(control) {
  function focusControl() {
    control.closest("details")?.setAttribute("open", "");
    control.scrollIntoView({ block: "center" });
    control.focus({ preventScroll: true });
  }
  return createButton(translate("Go to the field"), focusControl, { class: "quiet" });
}

/** @param {HTMLElement} control @param {(ids: string[]) => string[]} updateIds */
function updateAria(control, updateIds) {
  const ids = updateIds(control.getAttribute("aria-describedby")?.split(" ").filter(Boolean) ?? []);
  control.setAttribute("aria-describedby", ids.join(" "));
  control.setAttribute("aria-invalid", String(control.matches(".judged, .unread")));
}
