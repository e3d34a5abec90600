// The panel that scores every method, and says in words what the numbers show.

import { $, $$, config, onClick, setText } from "../shared/dom.js";
import { count, duration, fixed, percent, rate, significant } from "../shared/format.js";
import { onRender } from "../shared/render.js";
import { state } from "../shared/state.js";
import {
  cloudOf,
  isCurrent,
  isFinished,
  methods,
  othersWait,
  player,
  resourceOf,
  scene,
  scoreOthers,
  shownMethods,
  usingSmc,
  widestRate,
} from "./results.js";

export const scoresOf = (method) => cloudOf(method).scores;

/** Gaps that look the same on screen are a tie, which goes to the chosen method. */
export function bestCalibrated() {
  const gap = (method) => Number(scoresOf(method).calibration_gap.toFixed(2));
  return shownMethods().reduce((best, method) => (gap(method) < gap(best) ? method : best), state.method);
}

export const describe = (method) =>
  `${methods[method].label} puts ${percent(scoresOf(method).hpd_share)} of its particles in the high-density region, ` +
  `with a gap of ${fixed(scoresOf(method).calibration_gap)}.`;

function verdict() {
  const prior = `Blind guessing would put ${percent(scene.value.prior_scores.hpd_share)} there.`;
  if (!shownMethods().every(isFinished)) return `${describe(state.method)} ${prior}`;
  const best = bestCalibrated();
  const ranking =
    best === state.method
      ? "No method here is better calibrated."
      : `${methods[best].label} is the best calibrated here.`;
  return `${describe(state.method)} ${prior} ${ranking}`;
}

function cost() {
  const { value, elapsed, settings } = resourceOf(state.method);
  const run = usingSmc() ? value.at(-1) : value;
  const simulations = count(usingSmc() ? run.simulations : state.table);
  const work = { mw2: "transport problems solved", l2: "exact distances needed" }[state.method];
  const wider = !usingSmc() && settings.rate !== state.rate ? ` (run at ${rate(settings.rate)})` : "";
  return `${simulations} simulations in ${duration(elapsed)}${work ? `; ${count(run.evaluated)} ${work}` : ""}${wider}.`;
}

function drawCard(card) {
  const { method } = card.dataset;
  card.hidden = !shownMethods().includes(method);
  card.classList.toggle("waiting", !isCurrent(method));
  const cloud = othersWait() && !isCurrent(method) && method !== state.method ? undefined : cloudOf(method);
  if (!cloud && (scene.pending || resourceOf(method).pending)) return;
  for (const meter of $$("[data-score]", card)) {
    const { score } = meter.dataset;
    const marks = { value: cloud?.scores, exact: cloud?.exact_scores, prior: scene.value?.prior_scores };
    for (const [name, scores] of Object.entries(marks)) meter.style.setProperty(`--${name}`, scores?.[score] ?? 0);
    setText($("b", meter), cloud ? fixed(cloud.scores[score]) : "–");
  }
}

function drawGeneration(cloud) {
  const ending =
    { "budget spent": " The budget is spent.", "no progress": " It stopped: no progress." }[cloud.stop] ?? "";
  setText("#generation-title", `Generation ${cloud.generation} of ${cloud.generations}.${ending}`);
  setText("#threshold", significant(cloud.threshold));
  setText("#effective-size", count(cloud.effective_size));
  setText("#simulations", count(cloud.simulations));
}

onRender(() => {
  $$("[data-method]").forEach(drawCard);
  $("#scores").classList.toggle("crowded", shownMethods().length > 4);
  for (const part of $$("[data-sampler]")) part.hidden = part.dataset.sampler !== state.sampler;
  $("#score-others").hidden = !othersWait();
  $("#experiment").setAttribute(
    "aria-busy",
    shownMethods().some((method) => resourceOf(method).pending) || scene.pending,
  );
  if (!isCurrent(state.method)) return;

  const cloud = cloudOf(state.method);
  if (usingSmc()) drawGeneration(cloud);
  else {
    const capped = state.rate === widestRate() && state.rate < config.settings.rate.maximum ? ", the most allowed" : "";
    setText("#kept", `Keeps the nearest ${count(cloud.accepted)} of ${count(state.table)}${capped}.`);
  }
  setText("#cost", cost());
  // Said once things have settled, and not for each method or generation as it arrives.
  const settled = !player.playing && shownMethods().every((method) => !resourceOf(method).pending);
  $("#verdict").classList.toggle("waiting", !settled);
  if (settled) setText("#verdict", verdict());
});

onClick("#score-others", scoreOthers);
