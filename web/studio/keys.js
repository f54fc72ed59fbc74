// All that the pointer can do on the graph, by keyboard.

import { SPACING, distance } from "#shared/geometry";
import { addVertex, changeVertex, freePlace, freshName, removeVertex, toggleEdge } from "#studio/draft";

/** @import {Point} from "#shared/types" */
/** @import {Canvas} from "#studio/canvas" */
/** @import {DraftVertex} from "#studio/types" */

const WAYS = new Map([
  ["ArrowLeft", { x: -1, y: 0 }],
  ["ArrowRight", { x: 1, y: 0 }],
  ["ArrowUp", { x: 0, y: -1 }],
  ["ArrowDown", { x: 0, y: 1 }],
]);

export class GraphKeys {
  /** @type {string | undefined} Where the edge that is being drawn starts. */ #tail;

  /** @param {Canvas} canvas */
  constructor(canvas) {
    this.canvas = canvas;
    this.session = canvas.session;
    canvas.stage.screen.addEventListener("keydown", (event) => {
      if (event.ctrlKey || event.metaKey || event.altKey || !this.#press(event)) return;
      event.preventDefault();
      canvas.stage.single("blamed", this.#tail === undefined ? [] : [this.#tail]);
    });
  }

  /**
   * @param {KeyboardEvent} event
   * @returns {boolean} Whether the key means something here.
   */
  #press({ key, shiftKey }) {
    const { graph } = this.session.work;
    const vertex = graph.vertices.find(({ name }) => name === this.session.selected);
    const way = WAYS.get(key);
    if (key === "n") this.#add(vertex);
    else if (way && !(vertex && shiftKey))
      this.#choose(vertex ? nextOnTheWay(graph.vertices, vertex, way) : graph.vertices[0]);
    else if (!vertex) return false;
    else if (way) this.#nudge(vertex, way);
    else if (key === "Enter") this.canvas.fireAt(vertex.name);
    else if (key === "e") this.#join(vertex.name);
    else if (key === "Delete" || key === "Backspace") this.canvas.edit(removeVertex(graph, vertex.name));
    else if (key === "Escape") this.session.select((this.#tail = undefined));
    else return false;
    return true;
  }

  /** @param {DraftVertex | undefined} vertex */
  #choose(vertex) {
    if (!vertex) return;
    this.session.select(vertex.name);
    this.canvas.stage.camera.reveal(vertex);
  }

  /** @param {DraftVertex | undefined} neighbour */
  #add(neighbour) {
    const { graph } = this.session.work;
    const name = freshName(graph);
    const grown = addVertex(graph, name, freePlace(graph, neighbour ?? graph.vertices.at(-1) ?? { x: -SPACING, y: 0 }));
    this.canvas.edit(neighbour ? toggleEdge(grown, neighbour.name, name) : grown);
    this.#choose(grown.vertices.at(-1));
  }

  /**
   * @param {DraftVertex} vertex
   * @param {Point} way
   */
  #nudge({ name, x, y }, way) {
    const point = { x: x + (way.x * SPACING) / 4, y: y + (way.y * SPACING) / 4 };
    this.canvas.edit(changeVertex(this.session.work.graph, name, point), { keepsRun: true, kind: `moving ${name}` });
  }

  /** @param {string} name */
  #join(name) {
    const { graph } = this.session.work;
    const tail = graph.vertices.find((vertex) => vertex.name === this.#tail)?.name;
    this.#tail = tail === undefined ? name : undefined;
    if (tail !== undefined && tail !== name) this.canvas.edit(toggleEdge(graph, tail, name));
  }
}

/**
 * The nearest vertex in a direction, where going sideways counts double.
 * @param {DraftVertex[]} vertices
 * @param {DraftVertex} from
 * @param {Point} way
 */
function nextOnTheWay(vertices, from, way) {
  /** @param {Point} point */
  const ahead = ({ x, y }) => (x - from.x) * way.x + (y - from.y) * way.y;
  /** @param {Point} point */
  const effort = (point) => 2 * distance(from, point) - ahead(point);
  return vertices
    .filter((vertex) => ahead(vertex) > 1)
    .sort((a, b) => effort(a) - effort(b))
    .at(0);
}
