// The state on show: labels, variables and unread messages, which steps move forwards and back.

/** @import {Change, Letter, Snapshot, Step, Value} from "#shared/types" */

/** @typedef {{label: string | null, variables: Map<string, Value>}} Holder A vertex or an edge. */
/** @typedef {{from: string, to: string, letters: Letter[]}} Channel */

/** @type {(from: string, to: string) => string} */
export const pairKey = (from, to) => JSON.stringify([from, to]);

/**
 * @template T
 * @param {Map<string, T>} map
 * @param {string} key
 * @param {() => T} make
 */
function entry(map, key, make) {
  const value = map.get(key) ?? make();
  map.set(key, value);
  return value;
}

/** @returns {Holder} */
const blank = () => ({ label: null, variables: new Map() });

export class Scene {
  /** @type {Map<string, Holder>} */ vertices = new Map();
  /** @type {Map<string, Holder>} By `pairKey`. */ edges = new Map();
  /** @type {Map<string, Channel>} By `pairKey`; none is empty. */ channels = new Map();

  /** @param {Snapshot} snapshot */
  constructor({ labels = {}, variables = {}, edge_states = [], unread = [] } = {}) {
    for (const [name, label] of Object.entries(labels)) entry(this.vertices, name, blank).label = label;
    for (const [name, values] of Object.entries(variables)) {
      entry(this.vertices, name, blank).variables = new Map(Object.entries(values));
    }
    for (const { edge, label, variables } of edge_states) {
      this.edges.set(pairKey(...edge), { label, variables: new Map(Object.entries(variables)) });
    }
    for (const letter of unread) this.#post({ ...letter, kind: "sent" }, true);
  }

  /** @param {Step} step */
  apply(step) {
    for (const change of changesOf(step)) this.#change(change, true);
  }

  /** @param {Step} step The last one applied. */
  revert(step) {
    for (const change of changesOf(step).reverse()) this.#change(change, false);
  }

  /**
   * @param {Change} change
   * @param {boolean} forwards
   */
  #change(change, forwards) {
    if ("message" in change) return this.#post(change, forwards);
    const holder =
      "vertex" in change ? entry(this.vertices, change.vertex, blank) : entry(this.edges, pairKey(...change.edge), blank);
    if ("name" in change) holder.variables.set(change.name, forwards ? change.to : change.from);
    else holder.label = forwards ? change.to : change.from;
  }

  /**
   * @param {Extract<Change, Letter>} change
   * @param {boolean} forwards
   */
  #post(change, forwards) {
    const { from, to } = change;
    const key = pairKey(from, to);
    const { letters } = entry(this.channels, key, () => ({ from, to, letters: /** @type {Letter[]} */ ([]) }));
    if (change.kind === "sent") {
      if (forwards) letters.push(change);
      else letters.pop();
    } else if (forwards) letters.shift();
    else letters.unshift(change);
    if (letters.length === 0) this.channels.delete(key);
  }
}

/** @param {Step} step */
export const changesOf = (step) => step.applications.flatMap((application) => application.changes);
