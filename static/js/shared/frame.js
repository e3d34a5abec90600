// What every page has: controls, themes, sharing, and links that set up the experiment.

import "./controls.js";
import "./share.js";
import "./theme.js";
import { $, $$, reducedMotion } from "./dom.js";
import { onRender } from "./render.js";
import { follow } from "./state.js";

export function scrollTo(selector) {
  $(selector).scrollIntoView({ behavior: reducedMotion() ? "instant" : "smooth" });
}

/** Marks a part of the page as out of date until `resource` has answered the latest request. */
export function awaits(selector, resource) {
  onRender(() => {
    $(selector).classList.toggle("waiting", !resource.fresh);
    $(selector).setAttribute("aria-busy", resource.pending);
  });
}

for (const anchor of $$("a[data-setup]")) {
  anchor.addEventListener("click", (event) => {
    if (event.metaKey || event.ctrlKey || event.shiftKey) return;
    event.preventDefault();
    follow(anchor.search);
    scrollTo(anchor.hash);
  });
}
