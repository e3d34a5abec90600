// The page's whole state is its URL's query. Settings at their defaults are left out.

import { config } from "./dom.js";
import { notify } from "./notice.js";
import { render } from "./render.js";

export const defaults = Object.fromEntries(Object.entries(config.settings).map(([name, s]) => [name, s.default]));
export const state = {};

const listeners = [];
let adjust = () => {};

/** The value that `text` stands for, or undefined if the setting does not allow it. */
export function parse(name, text) {
  const setting = config.settings[name];
  let value = text;
  if (setting.type === "boolean") return { true: true, 1: true, false: false, 0: false }[text];
  if (setting.type !== "string") {
    value = text.trim() === "" ? NaN : Number(text);
    const whole = setting.type !== "integer" || Number.isInteger(value);
    if (Number.isNaN(value) || !whole || value < setting.minimum || value > setting.maximum) return undefined;
  }
  return setting.enum && !setting.enum.includes(value) ? undefined : value;
}

export const complaint = (name) => `${name} must be ${config.settings[name].allowed}.`;

function read(search) {
  const values = { ...defaults };
  const problems = [];
  for (const [name, text] of new URLSearchParams(search)) {
    if (!Object.hasOwn(defaults, name)) continue;
    const value = parse(name, text);
    if (value === undefined) problems.push(complaint(name));
    else values[name] = value;
  }
  notify("input", problems.length ? `This link has a bad setting, so its default is shown: ${problems.join(" ")}` : "");
  return values;
}

export function link(changes = {}) {
  const entries = Object.entries({ ...state, ...changes }).filter(([name, value]) => value !== defaults[name]);
  const query = String(new URLSearchParams(entries)).replaceAll("%2C", ",");
  return location.origin + location.pathname + (query && `?${query}`);
}

export const pick = (...names) => Object.fromEntries(names.map((name) => [name, state[name]]));

function announce(by) {
  for (const listener of listeners) listener(by);
  render();
}

/** `history` is "push", "replace", or "later" while a slider is held. `by` tells listeners who did it. */
export function update(changes, { history: entry = "push", by = "visitor" } = {}) {
  Object.assign(state, changes);
  adjust(changes);
  notify("input", "");
  if (entry !== "later" && link() !== location.href) history[`${entry}State`](null, "", link());
  announce(by);
}

/** `rule(changes)` makes whatever further changes to the state keep the settings consistent. */
export function keepConsistent(rule) {
  adjust = rule;
}

/** Calls `listener` now and after every change. This is where a page asks the server for results. */
export function onState(listener) {
  listeners.push(listener);
  listener("page");
}

export const nextSeed = () => (state.seed + 1) % (config.settings.seed.maximum + 1);

/** Goes to the settings in a link's query, without loading the page again. */
export const follow = (search) => update({ ...read(search), ...pick("theme", "embed", "controls") });

Object.assign(state, read(location.search));
addEventListener("popstate", () => {
  Object.assign(state, read(location.search));
  announce("visitor");
});
