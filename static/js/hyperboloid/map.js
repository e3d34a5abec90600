// The main map: its layers, moving the source, and taking the picture away.

import { $, $$, onClick, setText } from "../shared/dom.js";
import { downloadCsv } from "../shared/download.js";
import { count, fixed } from "../shared/format.js";
import { pickable, plot, styled } from "../shared/plot.js";
import { onRender, whenChanged } from "../shared/render.js";
import { apiUrl } from "../shared/resource.js";
import { state, update } from "../shared/state.js";
import { colour } from "../shared/theme.js";
import { cloudTrace, paintCloud } from "./cloud.js";
import * as layers from "./layers.js";
import { cloudOf, isCurrent, length, methods, scene, usingSmc } from "./results.js";
import { drawStrip } from "./strip.js";

const map = $("#map");
const switches = $$("[data-layer]");
let shown = {}; // the last cloud stays until another replaces it
let ground; // the traces; while they stay the same objects, Plotly redraws only the shapes

const visible = (layer) => !state.hide.split(",").includes(layer);
const those = (made) => Object.entries(made).flatMap(([layer, parts]) => (visible(layer) ? parts : []));
const traces = () => those({ truth: layers.truth(scene.value), surrogate: layers.ellipses(scene.value.ellipses) });
const shapes = () =>
  those({ anchors: layers.anchors(), mean: layers.mean(shown.cloud), source: layers.source(scene.value) });

onRender(() => {
  const cloud = cloudOf(state.method);
  if (cloud && (isCurrent(state.method) || !shown.cloud)) shown = { cloud, method: state.method };
  map.classList.toggle("waiting", !isCurrent(state.method));
  $("#layers").style.setProperty("--method", `var(--${state.method})`);
  for (const box of switches) box.checked = visible(box.dataset.layer);
  $("#table-csv").href = apiUrl("hyperboloid/table.csv", { table: state.table, count: length() });
});

whenChanged(
  () => [scene.value, state.hide],
  () => (ground = traces()),
);
whenChanged(
  () => [ground, String(shown.cloud?.estimated_mean)],
  () => plot(map, ground, layers.mapLayout({ shapes: shapes() })),
);
whenChanged(
  () => [ground && visible("particles"), shown.cloud],
  (wanted, cloud) => paintCloud(map, wanted && cloud, shown.method),
);

whenChanged(
  () => [scene.value],
  ({ measurements, source, unusual }) => {
    drawStrip($("#measurements"), [{ values: measurements, colour: "ink" }]);
    const from = source ? `from (${source.map((value) => fixed(value)).join(", ")})` : "of your own";
    setText("#measurements-title", `${measurements.length} measurements ${from}`);
    setText("#measurement-values", measurements.map((value) => fixed(value)).join("  "));
    $("#unusual").hidden = !unusual;
  },
);

pickable(map, {
  range: layers.RANGE,
  step: 0.05,
  current: () => [state.theta1, state.theta2],
  choose: (point, byKey) => {
    const [theta1, theta2] = point.map((value) => Number(value.toFixed(2)));
    update({ theta1, theta2 }, { history: byKey && !state.measurements ? "replace" : "push" });
  },
});

$("#layers").addEventListener("change", () =>
  update({
    hide: switches
      .filter((box) => !box.checked)
      .map((box) => box.dataset.layer)
      .join(),
  }),
);

onClick("[data-figure]", ({ dataset: { figure: format } }) => {
  if (!shown.cloud) return;
  const { particles, scores } = shown.cloud;
  const text = `${methods[shown.method].label}, ${usingSmc() ? "SMC-ABC" : "rejection"}: ${count(particles.length)} particles`;
  const subtitle = {
    text: `High-density share ${fixed(scores.hpd_share)}, calibration gap ${fixed(scores.calibration_gap)}. Shading: the true posterior.`,
  };
  const layout = layers.mapLayout({
    title: { text, subtitle },
    shapes: shapes(),
    showlegend: true,
    margin: { l: 60, r: 200, t: 90, b: 60 },
    paper_bgcolor: colour("paper"),
  });
  const options = {
    format,
    width: 860,
    height: 750,
    scale: format === "png" ? 2 : 1,
    filename: `gllim-abc-${shown.method}`,
  };
  Plotly.downloadImage(
    { data: [...traces(), ...those({ particles: cloudTrace(shown.cloud, shown.method) })], layout: styled(layout) },
    options,
  );
});

onClick("#particles-csv", () => {
  if (!shown.cloud) return;
  const { particles, weights, distances, rows } = shown.cloud;
  const table = particles.map((point, at) => [
    ...point,
    weights?.[at] ?? 1 / particles.length,
    distances[at],
    rows[at],
  ]);
  downloadCsv(`particles-${shown.method}.csv`, ["theta1", "theta2", "weight", "distance", "row"], table);
});
