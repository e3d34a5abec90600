// One rate, or two? The counts, the map of who wins, and the estimates beside the exact answer.

import { $, $$, config, fillTable, setText } from "../shared/dom.js";
import { fixed, percent, ratio, significant } from "../shared/format.js";
import { awaits } from "../shared/frame.js";
import { MAP_MARGIN, dots, pickable, plot, rule } from "../shared/plot.js";
import { onRender, whenChanged } from "../shared/render.js";
import { Resource } from "../shared/resource.js";
import { defaults, onState, pick, state, update } from "../shared/state.js";
import { colour } from "../shared/theme.js";
import { showChains } from "./chains.js";

const RANGE = [0, config.settings.counts.largest];
const DEEPEST = 6; // the log Bayes factor at which the map's colour stops deepening
const exact = new Resource("evidence/exact");
const sampled = new Resource("evidence");
const sliders = $$("[data-count]");
const counts = () => (state.counts.match(/^\s*(\d+)\D+(\d+)\s*$/)?.slice(1) ?? defaults.counts.split(",")).map(Number);

onState(() => {
  exact.want(pick("counts", "prior_rate"));
  sampled.want({
    ...pick("counts", "prior_rate", "rounds", "seed"),
    progress: state.rounds > defaults.rounds || undefined,
  });
});
for (const part of ["#experiment", "#stones", "#saturation"]) awaits(part, sampled);
showChains(sampled);

for (const slider of sliders) {
  slider.addEventListener("input", () =>
    update({ counts: sliders.map((each) => each.value).join() }, { history: "later" }),
  );
  slider.addEventListener("change", () => update({}));
}
pickable($("#counts-map"), {
  range: RANGE,
  step: 1,
  current: counts,
  choose: (point, byKey) => update({ counts: point.map(Math.round).join() }, { history: byKey ? "replace" : "push" }),
});

onRender(() => {
  sliders.forEach((slider, at) => {
    slider.value = counts()[at];
    setText($(".value", slider.parentElement), slider.value);
  });
  setText("#prior-mean", `Before the data, a rate is about ${significant(1 / state.prior_rate)}.`);
});

whenChanged(
  () => [exact.value, state.counts],
  ({ map }) => {
    const colorscale = [
      [0, colour("surrogate", 0.8)],
      [0.5, colour("card")],
      [1, colour("second", 0.6)],
    ];
    const shading = {
      type: "heatmap",
      z: map,
      zmin: -DEEPEST,
      zmax: DEEPEST,
      zsmooth: "fast",
      showscale: false,
      colorscale,
    };
    const draw = {
      type: "contour",
      z: map,
      showscale: false,
      contours: { coloring: "none", start: 0, end: 0, size: 1 },
      line: { color: colour("ink"), width: 1 },
    };
    const here = {
      ...dots(...counts().map((value) => [value]), "ink", { size: 14, line: { color: colour("card"), width: 2 } }),
      cliponaxis: false,
    };
    const axis = (title) => ({ title, range: RANGE, showgrid: false });
    plot("#counts-map", [shading, draw, here], {
      x: axis("First count"),
      y: axis("Second count"),
      margin: MAP_MARGIN,
      plot_bgcolor: colour("card"),
    });
  },
);

whenChanged(
  () => [exact.value],
  ({ log_bayes_factor: log, p_separate_rates: chance }) => {
    const winner = log > 0 ? "Two rates win" : "One rate, the simpler model, wins";
    setText(
      "#result",
      `${winner} by ${ratio(Math.abs(log))} to 1. From even odds, two rates now have probability ${percent(chance, 1)}.`,
    );
  },
);

function doubts({ stepping_stone: stones, saturation }) {
  const [one, two] = saturation.by_start.map((share) => percent(share));
  return [
    !stones.mixed && "The ladders have not settled, so stepping stone gives no number. Try more effort.",
    !saturation.mixed &&
      `The saturated chains have not mixed: those started with one rate spend ${one} of their time with two, and those started with two spend ${two}.`,
    saturation.mixed &&
      saturation.error === null &&
      "One model was visited too seldom for saturation to estimate the odds.",
  ]
    .filter(Boolean)
    .join(" ");
}

whenChanged(
  () => [sampled.value],
  (result) => {
    const { exact: truth, stepping_stone: stones, saturation } = result;
    const estimate = (value, error, digits = 2) => `${fixed(value, digits)} ±\u00a0${fixed(error, digits)}`;
    const stone = (value, error) => (stones.mixed ? estimate(value, error, 3) : "not mixed");
    const [one, two] = stones.ladders.map((ladder) => ladder.rounds.at(-1));
    const odds =
      saturation.error === null
        ? saturation.mixed
          ? "too rare"
          : "not mixed"
        : estimate(saturation.log_bayes_factor, saturation.error, 3);
    fillTable("#numbers", [
      ["Log evidence, one rate", fixed(truth.log_z1, 3), stone(one.log_z, one.error), "–"],
      ["Log evidence, two", fixed(truth.log_z2, 3), stone(two.log_z, two.error), "–"],
      ["Log Bayes factor", fixed(truth.log_bayes_factor, 3), stone(stones.log_bayes_factor, stones.error), odds],
      [
        "P(two rates)",
        fixed(truth.p_separate_rates, 3),
        "–",
        saturation.mixed ? estimate(saturation.p_separate_rates, saturation.p_error, 3) : "not mixed",
      ],
    ]);
    const traces = [stones, saturation].flatMap(({ mixed, log_bayes_factor: log, error }, row) =>
      mixed && error !== null
        ? {
            ...dots([log], [row], "estimate", { size: 11 }),
            error_x: { array: [2 * error], color: colour("estimate") },
          }
        : [],
    );
    const reach = Math.max(
      0.1,
      ...traces.map((trace) => Math.abs(trace.x[0] - truth.log_bayes_factor) + 1.3 * trace.error_x.array[0]),
    );
    plot("#comparison", traces, {
      x: {
        title: "Log Bayes factor for two rates",
        range: [truth.log_bayes_factor - reach, truth.log_bayes_factor + reach],
        nticks: 6,
      },
      y: { tickvals: [0, 1], ticktext: ["Stepping<br>stone", "Saturation"], range: [1.6, -0.6] },
      margin: { l: 80, r: 12, t: 22, b: 46 },
      shapes: [rule("x", truth.log_bayes_factor, "ink", { dash: "dash" })],
      annotations: [
        { x: truth.log_bayes_factor, y: 1, yref: "paper", yanchor: "bottom", text: "exact", showarrow: false },
      ],
    });
    setText("#mixing", doubts(result));
    $("#mixing").hidden = !doubts(result);
  },
);
