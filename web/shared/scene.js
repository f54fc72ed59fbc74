// The state on show: labels, variables and unread messages, which steps move forwards and back.

/** @import {Change, Letter, Snapshot, Step, Value} from "#shared/types" */

/**
 * A vertex or an edge. A change replaces it, so that the stage can pass over those that are the same.
 * @typedef {{label: string | null, variables: Map<string, Value>}} Holder
 */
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
    const [holders, key] = "vertex" in change ? [this.vertices, change.vertex] : [this.edges, pairKey(...change.edge)];
    const { label, variables } = entry(holders, key, blank);
    const side = forwards ? "to" : "from";
    if ("name" in change) holders.set(key, { label, variables: new Map(variables).set(change.name, change[side]) });
    else holders.set(key, { label: change[side], variables });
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
