// Scores against the acceptance rate, and the coverage curve behind the calibration gap.

import { $, $$ } from "../shared/dom.js";
import { rate } from "../shared/format.js";
import { line, plot, rule } from "../shared/plot.js";
import { nearScreen, onRender, whenChanged } from "../shared/render.js";
import { Resource } from "../shared/resource.js";
import { state } from "../shared/state.js";
import { cloudOf, currentCloud, isCurrent, methods, scene, shownMethods, widestRate, withTable } from "./results.js";

const SYMBOLS = ["circle", "square", "diamond", "triangle-up", "x", "cross", "star"];
const panel = $("#view-curves");
const open = nearScreen(panel);
const names = Object.keys(methods);
const sweeps = Object.fromEntries(names.map((name) => [name, new Resource("hyperboloid/scores")]));

onRender(() => {
  for (const method of names) {
    const settings = { ...withTable(), rate: widestRate(), method };
    if (open() && shownMethods().includes(method)) sweeps[method].want(settings);
    else if (!sweeps[method].holds(settings)) sweeps[method].drop();
  }
  for (const key of $$("[data-key]")) key.hidden = !shownMethods().includes(key.dataset.key);
  panel.classList.toggle(
    "waiting",
    shownMethods().some((method) => sweeps[method].pending),
  );
});

function curve(method, x, y, every = 0) {
  const marker = { symbol: SYMBOLS[names.indexOf(method)], size: 7, maxdisplayed: every };
  return { ...line(x, y, method), mode: "lines+markers", marker };
}

function drawScore(target, score, title, prior) {
  const ready = shownMethods().filter((method) => sweeps[method].fresh);
  if (!ready.length) return;
  const along = (method, field) =>
    [(stop) => stop.rate, (stop) => stop[field][score]].map((read) => sweeps[method].value.stops.map(read));
  const tickvals = [0.001, 0.005, 0.02, 0.1];
  const traces = ready.map((method) => curve(method, ...along(method, "scores")));
  plot(target, [line(...along(ready[0], "exact_scores"), "ink", { dash: "dash", width: 1.5 }), ...traces], {
    x: { title: "Acceptance rate", type: "log", tickvals, ticktext: tickvals.map(rate) },
    y: { title, range: [0, 1.02] },
    shapes: [rule("y", prior[score], "soft", { dash: "dot" }), rule("x", state.rate, "rule")],
  });
}

whenChanged(
  () => [scene.current, state.rate, state.extras, ...names.map((method) => sweeps[method].current ?? null)],
  ({ prior_scores: prior }) => {
    drawScore("#curve-share", "hpd_share", "High-density share", prior);
    drawScore("#curve-gap", "calibration_gap", "Calibration gap", prior);
  },
  panel,
);

whenChanged(
  () => [scene.current, ...names.map((method) => currentCloud(method) ?? null)],
  ({ prior_coverage: prior }) => {
    const levels = prior.map((_, at) => at / (prior.length - 1));
    const traces = shownMethods()
      .filter(isCurrent)
      .map((method) => curve(method, levels, cloudOf(method).coverage, 6));
    const guides = [
      line([0, 1], [0, 1], "ink", { dash: "dash", width: 1.5 }),
      line(levels, prior, "soft", { dash: "dot", width: 1.5 }),
    ];
    plot("#curve-coverage", [...guides, ...traces], {
      x: { title: "Posterior mass of the densest region", range: [0, 1.02] },
      y: { title: "Share of particles inside it", range: [0, 1.02] },
    });
  },
  panel,
);
