// Which part of a drawing is on screen: fitting, zooming and panning.

import { button, html, icon } from "#shared/dom";

/** @import {Point} from "#shared/types" */

/** Below these scales there is no room for captions, and none even for the letters of labels. */
const [FAR, REMOTE] = [0.42, 0.19];
const LARGEST_FIT = 1.4;
/** Room for captions, in the drawing's units. */
const MARGIN = 72;

export class Camera {
  scale = 1;
  #centre = { x: 0, y: 0 };
  /** @type {Point[]} */ #points = [];
  /** Until the reader takes over, it fits the drawing to the window. */
  #isFitting = true;

  /**
   * @param {SVGSVGElement} screen
   * @param {SVGGElement} world
   */
  constructor(screen, world) {
    this.screen = screen;
    this.world = world;
    new ResizeObserver(() => (this.#isFitting ? this.fit() : this.#show())).observe(screen);
    screen.addEventListener("pointerdown", (event) => this.#pan(event));
    screen.addEventListener("wheel", (event) => this.#onWheel(event), { passive: false });
  }

  controls() {
    /** @type {(name: string, title: string, act: () => void) => HTMLElement} */
    const control = (name, title, act) => button({ title, "aria-label": title }, act, icon(name));
    return html(
      "div",
      { class: "zoom" },
      control("plus", "Zoom in", () => this.zoom(1.4)),
      control("minus", "Zoom out", () => this.zoom(1 / 1.4)),
      control("fit", "Fit the graph", () => this.fit()),
    );
  }

  /** @param {Point[]} points What `fit` will bring into view. */
  watch(points) {
    this.#points = points;
  }

  fit() {
    const points = this.#points.length > 0 ? this.#points : [{ x: 0, y: 0 }];
    const [xs, ys] = [points.map(({ x }) => x), points.map(({ y }) => y)];
    const [left, right, top, bottom] = [Math.min(...xs), Math.max(...xs), Math.min(...ys), Math.max(...ys)];
    const { width, height } = this.screen.getBoundingClientRect();
    const snug = Math.min((width - 16) / (right - left + 2 * MARGIN), (height - 16) / (bottom - top + 2 * MARGIN));
    this.scale = Math.max(1e-3, Math.min(snug, points.length > 1 ? LARGEST_FIT : 1));
    this.#centre = { x: (left + right) / 2, y: (top + bottom) / 2 };
    this.#isFitting = true;
    this.#show();
  }

  /** Keeps the view as it is, even if the window changes. */
  hold() {
    this.#isFitting = false;
  }

  /** @param {number} factor */
  zoom(factor, fixed = this.#centre) {
    const scale = Math.max(1e-3, Math.min(this.scale * factor, 4));
    const kept = this.scale / scale;
    this.scale = scale;
    this.#lookAt({ x: fixed.x + (this.#centre.x - fixed.x) * kept, y: fixed.y + (this.#centre.y - fixed.y) * kept });
  }

  /** @param {Point} point Is brought on screen if it is not. */
  reveal(point) {
    const { width, height } = this.screen.getBoundingClientRect();
    const [x, y] = [Math.abs(point.x - this.#centre.x), Math.abs(point.y - this.#centre.y)];
    if (2 * x * this.scale > width || 2 * y * this.scale > height) this.#lookAt(point);
  }

  /**
   * The point of the drawing under the pointer.
   * @param {MouseEvent} event
   */
  locate({ clientX, clientY }) {
    const { left, top, width, height } = this.screen.getBoundingClientRect();
    return {
      x: this.#centre.x + (clientX - left - width / 2) / this.scale,
      y: this.#centre.y + (clientY - top - height / 2) / this.scale,
    };
  }

  /** @param {WheelEvent} event */
  #onWheel(event) {
    // Until the drawing is clicked, the wheel scrolls the page.
    if (!event.ctrlKey && document.activeElement !== this.screen) return;
    event.preventDefault();
    this.zoom(Math.exp(-Math.max(-50, Math.min(event.deltaY, 50)) / 200), this.locate(event));
  }

  /** @param {PointerEvent} press */
  #pan(press) {
    if (press.button !== 0) return;
    const held = this.locate(press);
    followDrag(press, (event) => {
      const now = this.locate(event);
      this.#lookAt({ x: this.#centre.x + held.x - now.x, y: this.#centre.y + held.y - now.y });
    });
  }

  /** @param {Point} centre */
  #lookAt(centre) {
    this.#centre = centre;
    this.#isFitting = false;
    this.#show();
  }

  #show() {
    const { width, height } = this.screen.getBoundingClientRect();
    const [x, y] = [width / 2 - this.#centre.x * this.scale, height / 2 - this.#centre.y * this.scale];
    this.world.setAttribute("transform", `translate(${x} ${y}) scale(${this.scale})`);
    this.screen.classList.toggle("far", this.scale < FAR);
    this.screen.classList.toggle("remote", this.scale < REMOTE);
    // From afar, discs swell so that they can still be seen. It goes by leaps, since each restyles every shape.
    const pixel = this.scale < FAR ? 1.5 ** Math.round(Math.log(1 / this.scale) / Math.log(1.5)) : 1;
    this.screen.style.setProperty("--pixel", `${pixel}px`);
    this.screen.style.setProperty("--swell", String(this.scale < FAR ? Math.max(1.6, 0.11 * pixel) : 1));
  }
}

/**
 * Reports the moves of a pressed pointer once it has left the spot, and then its release.
 * @param {PointerEvent} press
 * @param {(event: PointerEvent) => void} onMove
 * @param {(event: PointerEvent, hasMoved: boolean) => void} [onRelease]
 */
export function followDrag(press, onMove, onRelease) {
  const listening = new AbortController();
  let hasMoved = false;
  /** @param {PointerEvent} event */
  const move = (event) => {
    hasMoved ||= Math.hypot(event.clientX - press.clientX, event.clientY - press.clientY) > 4;
    if (hasMoved) onMove(event);
  };
  /** @param {PointerEvent} event */
  const release = (event) => {
    listening.abort();
    if (event.type === "pointerup") onRelease?.(event, hasMoved);
  };
  addEventListener("pointermove", move, { signal: listening.signal });
  addEventListener("pointerup", release, { signal: listening.signal });
  addEventListener("pointercancel", release, { signal: listening.signal });
}
