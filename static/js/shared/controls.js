// Ties every input with a `data-setting` to that setting of the state.

import { $, $$, config, onClick, setText } from "./dom.js";
import * as format from "./format.js";
import { notify } from "./notice.js";
import { onRender } from "./render.js";
import { complaint, nextSeed, parse, state, update } from "./state.js";

function slider(input, name) {
  const { stops } = config.settings[name];
  const read = () => ({ [name]: stops ? stops[input.value] : Number(input.value) });
  input.addEventListener("input", () => update(read(), { history: "later" }));
  input.addEventListener("change", () => update({}));
  onRender(() => {
    const value = state[name];
    const text = format[input.dataset.format](value);
    input.value = stops
      ? Math.max(
          stops.findLastIndex((stop) => stop <= value),
          0,
        )
      : value;
    input.setAttribute("aria-valuetext", text);
    setText($(".value", input.closest(".slider")), text);
  });
}

function choice(input, name) {
  const box = input.type === "checkbox";
  input.addEventListener("change", () => update({ [name]: box ? input.checked : parse(name, input.value) }));
  onRender(() => {
    input.checked = box ? state[name] : String(state[name]) === input.value;
  });
}

/** A menu, a number or text. What is being typed is only overwritten when the setting itself changes. */
function field(input, name) {
  const live = config.settings[name].type === "string" && input.tagName !== "SELECT";
  let shown;
  input.addEventListener(live ? "input" : "change", () => {
    const value = parse(name, input.value);
    if (value === undefined) notify("input", complaint(name));
    else update({ [name]: value }, { history: live ? "replace" : "push" });
  });
  onRender(() => {
    if (state[name] === shown) return;
    shown = state[name];
    // A link may hold a value that the menu does not offer.
    if (input.options && ![...input.options].some((option) => option.value === String(shown))) {
      input.add(new Option(format.plain(shown), shown));
    }
    if (input.value !== String(shown)) input.value = shown;
  });
}

for (const input of $$("[data-setting]")) {
  const bind = { range: slider, radio: choice, checkbox: choice }[input.type] ?? field;
  bind(input, input.dataset.setting);
}
onClick("[data-reseed]", () => update({ seed: nextSeed() }));
onClick("[data-set]", (button) => update(JSON.parse(button.dataset.set)));
