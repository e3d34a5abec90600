// Guided experiments. A step sets the controls, and its caption reads the numbers then on screen.

import { $, onClick, reducedMotion, setText } from "../shared/dom.js";
import { count, fixed, percent, rate, significant } from "../shared/format.js";
import { scrollTo } from "../shared/frame.js";
import { onRender, render } from "../shared/render.js";
import { defaults, nextSeed, onState, state, update } from "../shared/state.js";
import { cloudOf, isFinished, methods, scene, shownMethods } from "./results.js";
import { bestCalibrated, describe, scoresOf } from "./scores.js";

const SECONDS_A_STEP = 9;
const cloud = () => cloudOf(state.method);
const gap = (method = state.method) => fixed(scoresOf(method).calibration_gap);
const prior = () => percent(scene.value.prior_scores.hpd_share);

function discrepancies() {
  const ideas = {
    "semi-automatic": () =>
      `First, compare estimated posterior means. But the true mean is the centre, whatever was heard. Blind guessing scores ${prior()}.`,
    ev: () => "Now add the surrogate’s variances, which do change with the data.",
    l2: () => "Now compare whole surrogates, by how much they overlap.",
    mw2: () => "Or ask what it costs to carry one surrogate onto the other.",
  };
  const steps = Object.entries(ideas).map(([method, idea]) => ({
    set: { method },
    caption: () => `${idea()} ${describe(method)}`,
  }));
  const ending = () =>
    `For this observation ${methods[bestCalibrated()].label} is the best calibrated, with a gap of ${gap(bestCalibrated())}. ` +
    "Click the map and see whether it stays so.";
  return [...steps, { set: { method: "mw2" }, caption: ending }];
}

function tightening() {
  const caption = (lead) => () =>
    `${lead} At ${rate(state.rate)}, ${count(cloud().accepted)} particles remain and ${percent(cloud().scores.hpd_share)} are in the ` +
    `high-density region. The gap is ${gap()}; an exact sample this size would show ${fixed(cloud().exact_scores.calibration_gap)}.`;
  const leads = [
    [0.2, "A loose threshold lets in poor matches."],
    [0.05, "Keep fewer, and only nearer simulations pass."],
    [0.01, "Tighter still."],
    [0.001, "The price of sharpness is noise."],
  ];
  return leads.map(([value, lead]) => ({ set: { rate: value }, caption: caption(lead) }));
}

function observations() {
  const caption = (lead) => () => {
    const values = scene.value.measurements;
    return `${lead} The measurements run from ${fixed(Math.min(...values))} to ${fixed(Math.max(...values))}. ${describe(state.method)}`;
  };
  const [first, here] = [nextSeed() % 1e9, { theta1: state.theta1, theta2: state.theta2 }];
  const steps = [
    [here, "The same source, heard afresh."],
    [here, "Again: new noise, and a new toss for which pair listens."],
    [{ theta1: 0.3, theta2: 0.2 }, "Near the centre, both microphones are about equally far."],
    [{ theta1: -1.3, theta2: 1.4 }, "Far out on a diagonal. The arcs move, but their mean never does."],
  ];
  return steps.map(([place, lead], at) => ({ set: { ...place, seed: first + at }, caption: caption(lead) }));
}

function generations() {
  const caption = (lead) => () =>
    `${lead} After ${count(cloud().simulations)} simulations the threshold is ${significant(cloud().threshold)}, the gap is ${gap()}, ` +
    `and the particles are worth ${count(cloud().effective_size)} equal ones.`;
  const leads = [
    [1, "SMC starts as rejection does, from the prior."],
    [2, "Then it simulates near the survivors, and keeps the nearest so far."],
    [4, "Crowded places get more tries, so their particles weigh less: see the dots’ sizes."],
    [6, "Each generation doubles the simulations."],
    [0, "The last one ends on the budget."],
  ];
  return leads.map(([generation, lead]) => ({ set: { sampler: "smc", generation }, caption: caption(lead) }));
}

const TOURS = { discrepancies, tightening, observations, generations };
let tour = null; // { steps, at, playing, timer, button }

function disarm() {
  clearTimeout(tour.timer);
  tour.timer = null;
}

function go(at, history = "replace") {
  disarm();
  tour.at = Math.min(Math.max(at, 0), tour.steps.length - 1);
  const { sampler, rate: usualRate, table, particles, budget, hide } = defaults;
  update(
    { sampler, rate: usualRate, table, particles, budget, hide, ...tour.steps[tour.at].set },
    { history, by: "tour" },
  );
}

function end() {
  if (!tour) return;
  disarm();
  if ($("#tour").contains(document.activeElement)) tour.button.focus({ preventScroll: true });
  tour = null;
  render();
}

function step(by) {
  tour.playing = false;
  go(tour.at + by);
}

onClick("[data-tour]", (button) => {
  end();
  tour = { steps: TOURS[button.dataset.tour](), playing: !reducedMotion(), button };
  go(0, "push");
  $("#tour").hidden = false;
  $("#tour-play").focus({ preventScroll: true });
  scrollTo("#experiment");
});
onClick("#tour-back", () => step(-1));
onClick("#tour-next", () => step(1));
onClick("#tour-end", end);
onClick("#tour-play", () => {
  tour.playing = !tour.playing;
  go(tour.playing && tour.at === tour.steps.length - 1 ? 0 : tour.at);
});
onState((by) => by === "visitor" && end());
onClick("#generations button", end);
addEventListener("keydown", (event) => event.key === "Escape" && end());

onRender(() => {
  $("#tour").hidden = !tour;
  if (!tour) return;
  const ready = shownMethods().every(isFinished) || (state.sampler === "smc" && isFinished(state.method));
  if (ready && tour.at === tour.steps.length - 1) tour.playing = false;
  setText("#tour-play", tour.playing ? "Pause" : "Play");
  setText("#tour-title", `${tour.button.textContent.trim()}: ${tour.at + 1} of ${tour.steps.length}`);
  $("#tour-caption").classList.toggle("waiting", !ready);
  if (!ready) return;
  setText("#tour-caption", tour.steps[tour.at].caption());
  if (tour.playing) tour.timer ??= setTimeout(() => go(tour.at + 1), 1000 * SECONDS_A_STEP);
});
