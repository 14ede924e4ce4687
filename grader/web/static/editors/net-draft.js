// The units and edges of the net in the form, and the changes that the editor makes to them.

/** @import { DraftData, DraftUnit, NetItem, NetOptions, Patch } from "./types.js" */

export class NetDraft {
  #options;

  /** @param {NetOptions} options @param {DraftData} data @param {string} defaultOutput */
  constructor(options, { units, initially, output }, defaultOutput) {
    this.#options = options;
    this.units = structuredClone(units);
    this.initially = new Set(initially);
    this.output = output;
    this.defaultOutput = defaultOutput;
  }

  /** @param {string | undefined} name */
  findUnit(name) {
    return this.units.find((unit) => unit.name === name);
  }

  /** @param {NetItem} item */
  findEdge({ source, target, inhibits }) {
    return this.findUnit(target)?.edges.find((edge) => edge.source === source && edge.inhibits === inhibits);
  }

  /** Returns the new unit. It is the output if there is none. @returns {NetItem} */
  addUnit() {
    const sources = this.units.flatMap((unit) => [unit.name, ...unit.edges.map((edge) => edge.source)]);
    const usedNames = new Set([...this.#options.inputs, ...sources]);
    this.output ||= this.defaultOutput;
    const outputIndex = this.units.findIndex((unit) => unit.name === this.output);
    let name = outputIndex < 0 ? "y" : "h1";
    for (let number = 1; usedNames.has(name); number++) name = name[0] + number;
    const unit = { name, constant_key: this.units[0]?.constant_key ?? "threshold", constant: "1", edges: [] };
    this.units.splice(outputIndex < 0 ? this.units.length : outputIndex, 0, unit);
    if (outputIndex < 0) this.output = name;
    return { source: name };
  }

  /** Returns the edge, which may exist already. @param {NetItem} item */
  addEdge({ source, target, inhibits = false }) {
    const item = { source, target, inhibits };
    if (!this.findEdge(item)) this.findUnit(target)?.edges.push({ source, weight: "1", inhibits });
    return item;
  }

  /** Removes an edge, or a unit with its edges. @param {NetItem} item */
  removeItem(item) {
    const removedEdge = this.findEdge(item);
    const removedName = item.target === undefined ? item.source : undefined;
    this.units = this.units.filter((unit) => unit.name !== removedName);
    for (const unit of this.units) {
      unit.edges = unit.edges.filter((edge) => edge !== removedEdge && edge.source !== removedName);
    }
    if (removedName !== undefined) this.initially.delete(removedName);
    if (this.output === removedName) this.output = "";
  }

  /** @param {NetItem} item @param {string} text */
  setNumber(item, text) {
    if (item.target === undefined) Object.assign(this.findUnit(item.source) ?? {}, { constant: text });
    else Object.assign(this.findEdge(item) ?? {}, { weight: text });
  }

  /** @returns {Patch} */
  toPatch() {
    const units = new Map(this.units.map((unit) => [unit.name, this.#convertUnit(unit)]));
    return { units, output: this.output, initially: [...this.initially] };
  }

  /** @type {(unit: DraftUnit) => Patch} */
  #convertUnit({ constant_key, constant, edges }) {
    const weights = new Map(edges.filter((edge) => !edge.inhibits).map((edge) => [edge.source, edge.weight]));
    if (this.#options.unit_type === "weighted") return { weights, [constant_key]: constant };
    const excite = weights.values().every((copies) => copies === "1") ? [...weights.keys()] : weights;
    return { excite, inhibit: edges.filter((edge) => edge.inhibits).map((edge) => edge.source), threshold: constant };
  }
}
