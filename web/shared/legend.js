// What the colours mean and how many vertices hold each label, with a switch for each variable.

import { button, html, set } from "#shared/dom";

/** @import {Scene} from "#shared/scene" */
/** @import {Palette} from "#shared/types" */

/** More captions than this would run into each other. */
const SHOWN_AT_FIRST = 2;

export class Legend {
  element = html("div", { class: "legend" });
  /** @type {ReadonlySet<string>} The variables that the vertices do not show. */ hidden = new Set();
  /** @type {Map<string | null, Text>} */ #counts = new Map();
  #subject = "";

  /** @param {() => void} onSwitch */
  constructor(onSwitch) {
    this.onSwitch = onSwitch;
  }

  /**
   * @param {Scene} scene
   * @param {Palette} palette
   */
  show(scene, palette) {
    const [first] = scene.vertices.values();
    const variables = [...(first?.variables.keys() ?? [])].filter((name) => name !== palette.face);
    const subject = JSON.stringify([palette, variables]);
    if (subject !== this.#subject) this.#build(palette, variables);
    this.#subject = subject;

    const census = new Map();
    for (const { label } of scene.vertices.values()) census.set(label, (census.get(label) ?? 0) + 1);
    for (const [label, count] of this.#counts) count.data = String(census.get(label) ?? 0);
  }

  /**
   * @param {Palette} palette
   * @param {string[]} variables
   */
  #build({ labels, edge_labels, face }, variables) {
    this.hidden = new Set(variables.slice(SHOWN_AT_FIRST));
    this.#counts = new Map();
    const keys = (face === null ? labels : []).map(({ name, letters, fill, ink }) => {
      const count = new Text();
      this.#counts.set(name, count);
      const disc = html("i", { class: "swatch", style: `background: ${fill}; color: ${ink}` }, letters);
      return html("span", { class: "key" }, disc, name === letters ? "" : name, html("b", {}, count));
    });
    const lines = edge_labels
      .slice(1)
      .map(({ name, fill }) =>
        html("span", { class: "key" }, html("i", { class: "dash", style: `color: ${fill}` }), name),
      );
    const inside = face === null ? [] : [html("span", { class: "key" }, "In each vertex:", html("code", {}, face))];
    const switches = html("span", { class: "switches" }, ...variables.map((name) => this.#switch(name)));
    this.element.replaceChildren(...keys, ...inside, ...lines, switches);
  }

  /** @param {string} name */
  #switch(name) {
    const attributes = () => ({ "aria-pressed": String(!this.hidden.has(name)) });
    const flip = () => {
      const hidden = new Set(this.hidden);
      this.hidden = hidden.delete(name) ? hidden : hidden.add(name);
      set(control, attributes());
      this.onSwitch();
    };
    const control = button({ title: `Show ${name} beside the vertices`, ...attributes() }, flip, name);
    return control;
  }
}
