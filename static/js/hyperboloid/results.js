// What the page asks the server for, and the clouds that come back.

import { $, config } from "../shared/dom.js";
import { Player } from "../shared/player.js";
import { render } from "../shared/render.js";
import { Resource } from "../shared/resource.js";
import { defaults, keepConsistent, onState, pick, state } from "../shared/state.js";

export const { methods } = config.facts;
const ALL = Object.keys(methods);
const perMethod = (make) => Object.fromEntries(ALL.map((name) => [name, make(name)]));

export const scene = new Resource("hyperboloid/observation", { settled: requestRuns });
const rejections = perMethod(() => new Resource("hyperboloid/rejection"));
const smcRuns = perMethod(() => new Resource("hyperboloid/smc", { stream: true, settled: requestSmc }));
let othersAskedFor; // the large SMC run for which the visitor wants every method

export const usingSmc = () => state.sampler === "smc";
export const shownMethods = () => ALL.filter((name) => state.extras || !methods[name].extra || name === state.method);
export const resourceOf = (name) => (usingSmc() ? smcRuns : rejections)[name];
export const length = () => (state.measurements ? state.measurements.split(",").length : state.count);
export const widestRate = () =>
  config.settings.rate.stops.findLast((stop) => stop * state.table <= config.facts.mostAccepted);

export const observation = () =>
  pick("seed", "components", ...(state.measurements ? ["measurements"] : ["theta1", "theta2", "count"]));
/** A large table may have to be built first, which is worth a progress bar. */
export const withTable = () => ({
  ...observation(),
  table: state.table,
  progress: state.table > defaults.table || undefined,
});
const smcSettings = () => ({ ...observation(), ...pick("particles", "budget") });
const smcKey = () => JSON.stringify(smcSettings());

export const player = new Player($("#generations"), {
  setting: "generation",
  interval: 600,
  frames: () => smcRuns[state.method].current?.length ?? 0,
  loading: () => scene.pending || smcRuns[state.method].pending,
});

/** A reply holds every tighter stop, so tightening needs no request. Loosening reaches well ahead. */
function requestRejection(method) {
  const resource = rejections[method];
  const at = (rate) => ({ ...withTable(), method, rate });
  const { stops } = config.settings.rate;
  const held = stops.find((stop) => resource.holds(at(stop)));
  if (!held || !stops.includes(state.rate) || state.rate > widestRate()) resource.want(at(state.rate));
  else if (state.rate > held)
    resource.want(at(Math.min(stops.find((stop) => stop >= 1.5 * state.rate) ?? 1, widestRate())));
}

export const othersWait = () =>
  usingSmc() && (state.particles > defaults.particles || state.budget > defaults.budget) && othersAskedFor !== smcKey();

/** The chosen method runs first, and the others one by one after it. */
function requestSmc() {
  if (!usingSmc() || !scene.fresh) return;
  let busy = false;
  for (const method of new Set([state.method, ...shownMethods()])) {
    const [resource, settings] = [smcRuns[method], { ...smcSettings(), method }];
    if (method === state.method || !(busy || othersWait())) resource.want(settings);
    else if (resource.pending || !resource.holds(settings)) resource.drop();
    busy ||= resource.pending;
  }
}

export function scoreOthers() {
  othersAskedFor = smcKey();
  requestSmc();
  render();
}

const cuts = new WeakMap();

/** The nearest particles of a rejection reply, with their scores. The same cut is the same object. */
function cut(reply, stop) {
  if (!cuts.has(stop)) {
    const nearest = ["particles", "rows", "distances"].map((name) => [name, reply[name].slice(0, stop.accepted)]);
    cuts.set(stop, { ...reply, ...stop, ...Object.fromEntries(nearest) });
  }
  return cuts.get(stop);
}

/** The latest cloud that a method has for the current sampler. It may be out of date: see `isCurrent`. */
export function cloudOf(method) {
  const { value } = resourceOf(method);
  if (!value) return undefined;
  if (!usingSmc()) return cut(value, value.stops.find((stop) => stop.rate === state.rate) ?? value.stops.at(-1));
  const held = smcRuns[state.method].fresh && (player.playing || state.generation);
  return value[Math.min(held ? player.frame : Infinity, value.length) - 1];
}

export const isCurrent = (method) => resourceOf(method).fresh && scene.fresh;
export const currentCloud = (method) => (isCurrent(method) ? cloudOf(method) : undefined);
export const isFinished = (method) => isCurrent(method) && !resourceOf(method).pending;

keepConsistent((changes) => {
  const redrawn = ["theta1", "theta2", "seed", "count"].some((name) => name in changes);
  if (redrawn && !("measurements" in changes))
    Object.assign(state, { count: changes.count ?? length(), measurements: "" });
  const fitting = config.settings.table.stops.findLast((rows) => rows * length() <= config.facts.mostTableMeasurements);
  if (state.table * length() > config.facts.mostTableMeasurements) state.table = fitting;
  const rerun = ["sampler", "particles", "budget", "table"].some((name) => name in changes);
  if (rerun && !("generation" in changes)) state.generation = 0;
  if (state.rate * state.table > config.facts.mostAccepted) state.rate = widestRate();
});

/** Runs wait for the observation's own picture, which is quick and which the eye is waiting for. */
function requestRuns() {
  for (const method of new Set([state.method, ...ALL])) {
    const wanted = scene.fresh && shownMethods().includes(method);
    if (wanted && !usingSmc()) requestRejection(method);
    else rejections[method].drop();
    if (!wanted || !usingSmc()) smcRuns[method].drop();
  }
  requestSmc();
}

let watched;
onState(() => {
  scene.want(observation());
  requestRuns();
  const run = usingSmc() && smcKey();
  if (run && run !== watched) player.autoplay(170);
  else if (!run) player.stop();
  watched = run;
});
