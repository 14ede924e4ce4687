// The server's JSON, and the interfaces between the modules. Only the type checker reads this file.

import type { EditorOptions, EditorView, NetInputs } from "./editors/types.js";

/** The state of a form, as grader/web/forms defines it. Drafts store this JSON. */
export type FormValue = string | FormValue[] | FormObject;
export type Pair = [name: string, value: FormValue];
export interface FormObject {
  pairs?: Pair[];
  choice?: string;
  value?: FormValue;
  /** What was typed into the alternatives that are not chosen. */
  others?: Pair[];
  yaml?: string;
}
export type Path = (string | number)[];

export interface ColumnOutline {
  name: string;
  heading: string;
  /** The heading as it is shown, if that differs. */
  label?: string;
  aliases: string[];
  cell: Outline;
}
export type ChoiceOutline = { shape: "choice"; options: string[]; labels?: string[] };
export type TextOutline = { shape: "text"; long: boolean };
export type RowOutline = { shape: "row"; item: Outline; names: string[] };
export type ListOutline = { shape: "list"; item: Outline };
export type MapOutline = { shape: "map"; key: string; value: Outline };
export type TableOutline = { shape: "table"; columns: ColumnOutline[]; caption_labels: string[] };
export type RecordOutline = { shape: "record"; fields: { name: string; label: string; doc: string; value: Outline }[] };
export type OneOfOutline = {
  shape: "one_of";
  alternatives: { name: string; label: string; value: Outline }[];
  spellings: boolean;
};
/** The shape of an answer. */
export type Outline =
  | { shape: "number" | "whole" | "flag" }
  | { shape: "part" | "refined"; inner: Outline }
  | ChoiceOutline
  | TextOutline
  | RowOutline
  | ListOutline
  | MapOutline
  | TableOutline
  | RecordOutline
  | OneOfOutline;

export interface Widget {
  element: HTMLElement;
  /** Returns "" if nothing is filled in. */
  getValue(): FormValue;
  /** Returns the element that a finding's path names, or its nearest ancestor. */
  findElement(path: Path): HTMLElement;
  /** Only the source editor has this. It receives the form value that is equivalent to its text, if any. */
  offerFormValue?(value: FormValue | null): void;
}
export type Control = HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement;
/** An item of a list, or a named value of a map. */
export type Entry = Omit<Widget, "element"> & { children: HTMLElement[]; getName?: () => string };
export interface FormContext {
  createWidget(outline: Outline, value: FormValue | undefined, label: string): Widget;
  parseTable(request: PasteRequest): Promise<Responses["paste"]>;
  /** The lettered options that the question shows, if any. */
  options: Element[];
  promptText: string;
}
export type WidgetFactory<T> = (outline: T, value: FormValue, label: string, context: FormContext) => Widget;

export interface Draft {
  load(): FormValue;
  save(value: FormValue): void;
  /** Returns the parameters with which the server decides whether a posted answer replaces the draft. */
  getQuery(): Query;
  /** Records that the server's last draft is `value`, with the version in `state`. */
  acknowledge?(value: FormValue, state: DraftState): void;
  /** Whether closing the tab would lose it. */
  isUnsaved: boolean;
  /** The answer that was checked last in practice, as JSON. */
  loadChecked?(): string | undefined;
  saveChecked?(json: string): void;
}
export interface DraftState {
  version: number;
  /** The form value of a newer draft, as JSON, if the posted one was not saved. */
  newer?: string;
}

export interface SheetSummary {
  name: string;
  title: string;
  title_html: string;
  varies: boolean;
}
export interface Home {
  role: string;
  who: string;
  sheets: SheetSummary[];
}
export interface Finding {
  path: Path;
  html: string;
  unfinished: boolean;
  inputs: NetInputs | null;
}
export interface Regrades {
  requests: { text: string; reply: string | null }[];
  may_request: boolean;
}
export interface Feedback {
  regrades?: Regrades;
  attempts?: string;
  closed?: boolean;
  verdict?: string;
  status?: string;
  score?: number;
  /** Whether the graded answer is the one that counts for marks. */
  counts?: boolean;
  /** The form value that was graded, as JSON. */
  about?: string;
  message?: string;
  findings?: Finding[];
  html?: string;
}
export interface QuestionData {
  id: string;
  problem: string;
  points: string;
  max_score: number;
  is_manual: boolean;
  varies: boolean;
  html: string;
  outline: Outline;
  editor: EditorOptions | null;
  /** As HTML. */
  title: string;
  is_part: boolean;
  /** The HTML that precedes the first part of a group. */
  stem: string;
  /** The ids of the earlier parts whose answers this one is graded with. */
  sources: string[];
  draft?: string;
  draft_version?: number;
  notice: string;
  standing?: Feedback;
}
export interface PasteRequest extends TableOutline {
  text: string;
  start_column: number;
}

/** The response of each endpoint under /api. */
export interface Responses {
  home: Home;
  sheet: {
    questions: QuestionData[];
    terms: string[];
    total: string;
    deadline?: { seconds: number; is_late: boolean };
  };
  [page: `console/${string}`]: {
    html: string;
    message?: string;
    url?: string;
    download?: { name: string; content: string };
    is_persistent?: boolean;
    keeps_draft?: boolean;
  };
  preview: {
    editor: EditorView | null;
    html: string;
    findings: Finding[];
    tree?: FormValue | null;
    draft?: DraftState;
  };
  submit: Omit<Feedback, "about"> & { confirm?: string; draft?: DraftState };
  download: { name: string; text: string };
  upload: { answers: Record<string, FormValue>; findings: string; variant?: string };
  paste: { rows?: (string | null)[][]; has_headings?: boolean; note?: string; refusal?: string };
  regrade: Regrades;
}
export type PageMode = "practice" | "marked" | "read-only";
export type Query = Record<string, string>;
/** Posts to an endpoint, for the sheet and variant of the page. */
export type SendRequest = <E extends keyof Responses>(
  endpoint: E,
  body: unknown,
  query?: Query,
) => Promise<Responses[E]>;
