// The JSON of grader/web/editors, and the interface of an editor. Only the type checker reads this file.

import type { AnswerForm } from "../form/answer-form.js";
import type { Outline, Path } from "../types.js";

export type Point = [x: number, y: number];
export type Segment = [Point, Point];
/** The value of each input of a net at each tick. An input that is left out is off. */
export type NetInputs = Record<string, string>[];

export interface SnapAxis {
  name: string;
  last: number;
  offset: string;
  numerator: string;
  denominator: string;
}
export interface PlaneOptions {
  html: string;
  area: [left: number, top: number, width: number, height: number];
  axes: [SnapAxis, SnapAxis];
  handles: Point[];
}
export interface LineOptions {
  type: "line";
  plane: PlaneOptions;
  weights: [Path, Path];
  bias: Path;
  threshold: Path;
}
export interface TraceOptions {
  type: "trace";
  plane: PlaneOptions;
}
export interface PlaneFrame {
  html: string;
  segment: Segment | null;
  handles: Point[] | null;
  coefficients: string[] | null;
  marked: Point | null;
  path: Path;
}
export interface PlaneView {
  frames: PlaneFrame[];
}

export interface NetOptions {
  type: "net";
  unit_type: "weighted" | "mcp";
  inputs: string[];
  input_values: [off: number, on: number] | null;
  is_recurrent: boolean;
  blank_view: NetView;
}
export interface DraftEdge {
  source: string;
  weight: string;
  inhibits: boolean;
}
export interface DraftUnit {
  name: string;
  constant_key: string;
  constant: string;
  edges: DraftEdge[];
}
export interface DraftData {
  units: DraftUnit[];
  output: string;
  initially: string[];
}
/** An edge if it has a `target`, and otherwise the input or unit `source`. */
export interface NetItem {
  source: string;
  target?: string;
  inhibits?: boolean;
}
export interface NetNode {
  item: NetItem;
  classes: string;
  style: string;
  description: string;
  text: string;
  is_field: boolean;
  label: string;
  arrow: string;
}
export interface NetLayout {
  width: number;
  height: number;
  nodes: NetNode[];
}
export interface CanvasListeners {
  select(item: NetItem | null, byKeyboard?: boolean): void;
  edit(item: NetItem, text: string, control: Element): void;
  connect(item: NetItem): void;
}
export interface NetFrame {
  html: string;
  values: Record<string, string>;
  active: string[];
  signals: string[];
}
export interface NetView {
  draft: DraftData | null;
  output: string;
  layout: NetLayout | null;
  frames: NetFrame[] | null;
}

export type EditorOptions = LineOptions | TraceOptions | NetOptions;
export type EditorView = PlaneView | NetView;
export interface EditorContext {
  form: AnswerForm;
  outline: Outline;
  /** Requests a new view of the same answer, on other inputs if they are given. */
  refresh(inputs?: NetInputs): void;
}
export interface Editor extends HTMLElement {
  /** Receives the view of the form's current value, or null if the server has none. */
  show(view: EditorView | null): void;
  showCounterexample?(inputs: NetInputs): void;
}

/** An object changes some fields of a record or a row. A Map or an array replaces all entries. */
export type Patch = string | string[] | Map<string, Patch> | { [field: string]: Patch };
