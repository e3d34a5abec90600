// One route's latest reply. A newer request cancels an older one, and the last good value stays.

import { config } from "./dom.js";
import { notify, showProgress } from "./notice.js";
import { render } from "./render.js";

const LONGEST_QUERY = 60_000;

export function apiUrl(path, settings) {
  const given = Object.entries(settings).filter(([, value]) => value !== "" && value !== undefined);
  return `api/${path}?${new URLSearchParams([...given, ["release", config.release]])}`;
}

class Refusal extends Error {}

async function* lines(response) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let piece = await reader.read(); !piece.done; piece = await reader.read()) {
    const parts = (rest + piece.value).split("\n");
    rest = parts.pop();
    yield* parts;
  }
}

export class Resource {
  value; // the latest document, or for a stream the lines so far
  settings; // those that `value` answers
  fresh = false; // whether `value` answers the latest request
  pending = false;
  error = "";
  elapsed = 0;
  #url = null;
  #controller;

  /** A `quiet` resource leaves it to the page to show its `error`. `settled` is called when a request ends. */
  constructor(path, { stream = false, quiet = false, settled = () => {} } = {}) {
    Object.assign(this, { path, stream, quiet, settled });
  }

  /** The value, if it answers the latest request. */
  get current() {
    return this.fresh ? this.value : undefined;
  }

  holds(settings) {
    return apiUrl(this.path, settings) === this.#url;
  }

  /** Asks for these settings, unless that is already done or under way. A `body` is always sent. */
  want(settings, body) {
    if (!body && this.holds(settings)) return;
    this.drop();
    this.#url = apiUrl(this.path, settings);
    this.#controller = new AbortController();
    this.pending = true;
    this.#load(settings, { signal: this.#controller.signal, ...(body && { method: "POST", body }) });
  }

  drop() {
    if (this.#url === null) return;
    this.#controller.abort();
    this.#url = null;
    this.fresh = false;
    this.#end("");
  }

  #end(error) {
    Object.assign(this, { error, pending: false });
    notify(this, this.quiet ? "" : error);
    showProgress(this);
    render();
  }

  async #load(settings, options) {
    for (let attempt = 1; !options.signal.aborted; attempt += 1) {
      let wait = Math.min(attempt, 4);
      try {
        if (this.#url.length > LONGEST_QUERY) throw new Refusal("That is far too much text for this field.");
        const began = performance.now();
        const response = await fetch(this.#url, options);
        if (response.ok) {
          await this.#receive(response, settings, options.signal, began);
          return this.#settle("");
        }
        if (![502, 503, 504].includes(response.status)) {
          const { detail } = await response.json().catch(() => ({}));
          throw new Refusal(detail ?? `The server could not answer (error ${response.status}).`);
        }
        wait = Number(response.headers.get("Retry-After")) || wait;
        notify(this, "The server is busy. Trying again…");
      } catch (error) {
        if (options.signal.aborted) return;
        if (error instanceof Refusal) return this.#settle(error.message);
        notify(this, "The server cannot be reached. Trying again…");
      }
      showProgress(this);
      // The jitter keeps a whole class from coming back at the same moment.
      await new Promise((resolve) => setTimeout(resolve, 1000 * wait * (1 + Math.random() / 2)));
    }
  }

  #settle(error) {
    this.#end(error);
    this.settled(this);
  }

  async #receive(response, settings, signal, began) {
    notify(this, "");
    let received = [];
    for await (const line of lines(response)) {
      signal.throwIfAborted();
      const record = JSON.parse(line);
      showProgress(this, record.stage ? record : undefined);
      if (record.stage) continue;
      received = [...received, record];
      const elapsed = performance.now() - began;
      Object.assign(this, { value: this.stream ? received : record, settings, fresh: true, elapsed });
      render();
    }
    signal.throwIfAborted();
  }
}
