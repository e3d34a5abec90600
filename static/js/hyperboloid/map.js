// The main map: its layers, and moving the source.

import { $, $$, setText } from "../shared/dom.js";
import { fixed } from "../shared/format.js";
import { pickable, plot } from "../shared/plot.js";
import { onRender, whenChanged } from "../shared/render.js";
import { state, update } from "../shared/state.js";
import { paintCloud } from "./cloud.js";
import * as layers from "./layers.js";
import { cloudOf, isCurrent, scene } from "./results.js";
import { drawStrip } from "./strip.js";

const map = $("#map");
const switches = $$("[data-layer]");
export let shown = {}; // the last cloud stays until another replaces it
let ground; // the traces; while they stay the same objects, Plotly redraws only the shapes

const visible = (layer) => !state.hide.split(",").includes(layer);
export const those = (made) => Object.entries(made).flatMap(([layer, parts]) => (visible(layer) ? parts : []));
export const traces = () =>
  those({ truth: layers.truth(scene.value), surrogate: layers.ellipses(scene.value.ellipses) });
export const shapes = () =>
  those({ anchors: layers.anchors(), mean: layers.mean(shown.cloud), source: layers.source(scene.value) });

onRender(() => {
  const cloud = cloudOf(state.method);
  if (cloud && (isCurrent(state.method) || !shown.cloud)) shown = { cloud, method: state.method };
  map.classList.toggle("waiting", !isCurrent(state.method));
  $("#layers").style.setProperty("--method", `var(--${state.method})`);
  for (const box of switches) box.checked = visible(box.dataset.layer);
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
