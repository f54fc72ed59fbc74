// Play and pause, at the speed that the reader chooses.

import { html, icon, set } from "#shared/dom";

/** Steps a second. */
const SPEEDS = [0.5, 1, 2, 5, 20, 100, 1000];
const LONGEST_FLIGHT = 450;

export class Player {
  /** @type {object | undefined} Tells one spell of playing from the next. */ #spell;

  /**
   * @param {HTMLButtonElement} toggle
   * @param {HTMLSelectElement} speed
   * @param {(steps: number) => boolean | Promise<boolean>} advance Tells whether there is more to play.
   */
  constructor(toggle, speed, advance) {
    this.toggleButton = toggle;
    this.speed = speed;
    this.advance = advance;
    speed.append(...SPEEDS.map((value) => html("option", { value, selected: value === 1 }, `${value}/s`)));
    toggle.addEventListener("click", () => this.toggle());
    this.pause();
  }

  get isPlaying() {
    return this.#spell !== undefined;
  }

  /** How many milliseconds a message may fly. At speed, none. */
  get flight() {
    const interval = 1000 / Number(this.speed.value);
    if (!this.isPlaying) return LONGEST_FLIGHT;
    return interval < 100 ? 0 : Math.min(0.8 * interval, LONGEST_FLIGHT);
  }

  /** @param {number} steps Chooses a speed at which that many take half a minute at most. */
  pace(steps) {
    this.speed.value = String(SPEEDS.find((speed) => speed >= 1 && steps / speed <= 30) ?? SPEEDS.at(-1));
  }

  toggle() {
    if (this.isPlaying) this.pause();
    else void this.#play();
  }

  pause() {
    this.#spell = undefined;
    this.#dress("play", "Play");
  }

  async #play() {
    const spell = (this.#spell = {});
    this.#dress("pause", "Pause");
    let [owed, before] = [1, performance.now()];
    while (this.#spell === spell && this.toggleButton.isConnected) {
      const steps = Math.floor(owed);
      owed -= steps;
      if (steps > 0 && !(await this.advance(steps)) && this.#spell === spell) return this.pause();
      const now = await new Promise(requestAnimationFrame);
      // A tab that was hidden does not make up for the time.
      owed += (Math.max(0, Math.min(now - before, 250)) / 1000) * Number(this.speed.value);
      before = now;
    }
  }

  /**
   * @param {string} symbol
   * @param {string} label
   */
  #dress(symbol, label) {
    set(this.toggleButton, { "aria-label": label, title: `${label} (Space)` }).replaceChildren(icon(symbol));
  }
}
