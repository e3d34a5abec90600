// Drawing more or fewer measurements, or pasting one's own.

import { $, onClick, setText } from "../shared/dom.js";
import { plot } from "../shared/plot.js";
import { onRender, whenChanged } from "../shared/render.js";
import { Resource } from "../shared/resource.js";
import { state, update } from "../shared/state.js";
import { paintCloud } from "./cloud.js";
import * as layers from "./layers.js";
import { currentCloud, scene } from "./results.js";
import { describe } from "./scores.js";

const panel = $("#view-data");
const box = $("#pasted");

/** The server reads the text. Only what it accepts enters the state, with points that keep commas clear. */
const reading = new Resource("hyperboloid/observation", {
  quiet: true,
  settled: ({ error, value }) => {
    setText(
      "#pasted-error",
      error.replace(/^measurements: (.)/, (_, first) => first.toUpperCase()),
    );
    box.setAttribute("aria-invalid", Boolean(error));
    if (!error)
      update({ measurements: value.measurements.map((y) => (Number.isInteger(y) ? y.toFixed(1) : y)).join() });
    reading.drop();
  },
});

$("#paste-form").addEventListener("submit", (event) => {
  event.preventDefault();
  reading.want({ measurements: box.value });
});
onClick("#paste-clear", () => update({ measurements: "" }));

onRender(() => {
  if (!box.value && document.activeElement !== box) box.value = state.measurements.replaceAll(",", ", ");
  $("#paste-clear").disabled = !state.measurements;
  $("#data-unusual").hidden = !scene.value?.unusual;
});

whenChanged(
  () => [scene.current, currentCloud(state.method)],
  (shown, cloud) => {
    plot("#data-map", [layers.truth(shown)], layers.mapLayout({ shapes: layers.source(shown) }));
    paintCloud($("#data-map"), cloud, state.method);
    const whose = shown.source ? "drawn measurements" : "measurements of your own";
    setText("#data-summary", `With ${shown.measurements.length} ${whose}, ${describe(state.method)}`);
  },
  panel,
);
