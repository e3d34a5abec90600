// Play, pause, step and scrub through numbered frames. The setting holds the frame, or 0 for the last.

import { $, reducedMotion, setText } from "./dom.js";
import { onRender, render } from "./render.js";
import { state, update } from "./state.js";

export class Player {
  #cursor = null; // the frame while playing
  #timer;

  /** `frames()` gives how many have arrived, and `loading()` whether more may come. */
  constructor(node, { setting, interval, frames, loading = () => false }) {
    Object.assign(this, { setting, interval, frames, loading });
    const [toggle, scrubber] = [$("[data-play]", node), $("input", node)];
    toggle.addEventListener("click", () => (this.playing ? this.#go(this.frame) : this.play()));
    $("[data-back]", node).addEventListener("click", () => this.#go(Math.max(this.frame - 1, 1)));
    $("[data-forward]", node).addEventListener("click", () => this.#go((this.frame % frames()) + 1));
    scrubber.addEventListener("input", () => this.#go(Number(scrubber.value), "later"));
    scrubber.addEventListener("change", () => update({}, { history: "replace" }));
    onRender(() => {
      setText(toggle, this.playing ? "Pause" : "Play");
      Object.assign(scrubber, { max: Math.max(frames(), 1), value: this.frame });
    });
  }

  get playing() {
    return this.#cursor !== null;
  }

  /** From 1. */
  get frame() {
    return Math.min(this.#cursor ?? (state[this.setting] || Infinity), this.frames());
  }

  stop() {
    clearInterval(this.#timer);
    this.#cursor = null;
    render();
  }

  #go(frame, history = "replace", by = "visitor") {
    this.stop();
    update({ [this.setting]: frame < this.frames() ? frame : 0 }, { history, by });
  }

  play(interval = this.interval, from = this.frame < this.frames() ? this.frame : 1) {
    this.stop();
    this.#cursor = from;
    this.#timer = setInterval(() => {
      if (this.#cursor < this.frames()) this.#cursor += 1;
      else if (!this.loading()) this.#go(this.frames(), "replace", "page");
      render();
    }, interval);
  }

  /** Plays a new run from its start, unless a frame was chosen or the visitor prefers stillness. */
  autoplay(interval) {
    if (state[this.setting] || reducedMotion()) this.stop();
    else this.play(interval, 1);
  }
}
