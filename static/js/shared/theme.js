// Light and dark. The stylesheet owns the colours; plots ask for them by name.

import { onClick } from "./dom.js";
import { restyle } from "./render.js";
import { update } from "./state.js";

const root = document.documentElement;
const system = matchMedia("(prefers-color-scheme: dark)");
const known = new Map();

const isDark = () => (root.dataset.theme ? root.dataset.theme === "dark" : system.matches);

/** The stylesheet's `--name` in the current theme, as Plotly can read it. */
export function colour(name, opacity = 1) {
  if (!known.has(name))
    known.set(
      name,
      getComputedStyle(root)
        .getPropertyValue(`--${name}`)
        .match(/#\w{6}/g),
    );
  const hex = known.get(name).at(isDark() ? -1 : 0);
  const channels = [1, 3, 5].map((at) => parseInt(hex.slice(at, at + 2), 16));
  return `rgba(${channels},${opacity})`;
}

system.addEventListener("change", restyle);
onClick("#theme", () => {
  root.dataset.theme = isDark() ? "light" : "dark";
  update({ theme: "auto" }, { history: "replace", by: "page" });
  restyle();
  localStorage.setItem("theme", root.dataset.theme);
});
