// Each method's spread of scores over fresh observations.

import { $, element, onClick, setText } from "../shared/dom.js";
import { fixed, list } from "../shared/format.js";
import { dots, plot, rule } from "../shared/plot.js";
import { nearScreen, onRender, whenChanged } from "../shared/render.js";
import { Resource } from "../shared/resource.js";
import { link, pick, state } from "../shared/state.js";
import { colour } from "../shared/theme.js";
import { length, methods } from "./results.js";

const panel = $("#view-repeat");
const open = nearScreen(panel);
const repeats = new Resource("hyperboloid/repeats", { stream: true });
let stopped = false;

const settings = () => ({
  ...pick("seed", "components", "table", "rate", "extras", "sources", "repeats"),
  ...(state.sources === "here" && pick("theta1", "theta2")),
  count: length(),
});

onClick("#repeat-run", () => {
  stopped = repeats.pending;
  if (stopped) repeats.drop();
  else repeats.want(settings());
});

onRender(() => {
  if (open() && !stopped) repeats.want(settings());
  else if (!repeats.holds(settings())) repeats.drop();
  setText("#repeat-run", repeats.pending ? "Stop" : "Run");
  $("#repeat-run").disabled = repeats.fresh && !repeats.pending;
  Object.assign($("#repeat-progress"), { max: state.repeats, value: repeats.current?.length ?? 0 });
  panel.classList.toggle("waiting", !repeats.fresh);
});

function drawSpread(target, runs, score, title) {
  const names = Object.keys(runs[0].scores);
  const traces = names.flatMap((method, row) => {
    const x = runs.map((run) => run.scores[method][score]);
    const box = {
      type: "box",
      x,
      y0: row,
      orientation: "h",
      boxpoints: false,
      width: 0.7,
      fillcolor: colour(method, 0.12),
    };
    const spread = dots(
      x,
      x.map((_, at) => row + ((at % 5) - 2) / 10),
      method,
      { size: 6 },
    );
    return [{ ...box, line: { color: colour(method), width: 1.2 } }, spread];
  });
  const ticktext = names.map((method) => methods[method].label.replace(/ (?=ABC|stat)/, "<br>"));
  plot(target, traces, {
    x: { title, range: [-0.02, 1.02], showgrid: true },
    y: { tickvals: names.map((_, row) => row), ticktext, range: [names.length - 0.5, -0.5], showgrid: false },
    margin: { l: 104, r: 12, t: 8, b: 46 },
    shapes: [rule("x", runs[0].exact_scores[score], "ink", { dash: "dash" })],
  });
}

whenChanged(
  () => [repeats.value, repeats.pending],
  (runs, pending) => {
    drawSpread("#repeat-share", runs, "hpd_share", "High-density share");
    drawSpread("#repeat-gap", runs, "calibration_gap", "Calibration gap");
    const names = Object.keys(runs[0].scores);
    const winner = (run) =>
      names.reduce((a, b) => (run.scores[b].calibration_gap < run.scores[a].calibration_gap ? b : a));
    const wins = Object.entries(Object.groupBy(runs, winner)).sort(([, a], [, b]) => b.length - a.length);
    const tally = wins.map(([method, won]) => `${methods[method].label} had the smallest gap in ${won.length}`);
    if (!pending) setText("#repeat-summary", `Of ${runs.length} observations, ${list(tally)}.`);
    const anchor = ({ source: [theta1, theta2], seed }, at) => {
      const href = link({ theta1, theta2, seed, measurements: "", count: length(), sampler: "rejection" });
      return element("a", { href, title: `Source (${fixed(theta1)}, ${fixed(theta2)})` }, at + 1);
    };
    $("#repeat-links").replaceChildren(...runs.map(anchor));
  },
  panel,
);
