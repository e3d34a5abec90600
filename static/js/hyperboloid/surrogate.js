// Choosing among the precomputed fits.

import { $, setText } from "../shared/dom.js";
import { count } from "../shared/format.js";
import { dots, line, plot } from "../shared/plot.js";
import { nearScreen, onRender, whenChanged } from "../shared/render.js";
import { Resource } from "../shared/resource.js";
import { state } from "../shared/state.js";
import * as layers from "./layers.js";
import { isCurrent, scene } from "./results.js";
import { describe } from "./scores.js";

const panel = $("#view-surrogate");
const open = nearScreen(panel);
const fit = new Resource("hyperboloid/fit");

onRender(() => {
  if (!open()) return;
  fit.want({});
  if (isCurrent(state.method))
    setText("#surrogate-summary", `With ${state.components} components, ${describe(state.method)}`);
});

whenChanged(
  () => [scene.value],
  (shown) => plot("#surrogate-map", [layers.truth(shown), ...layers.ellipses(shown.ellipses)], layers.mapLayout()),
  panel,
);

whenChanged(
  () => [fit.value, state.components],
  ({ fits }, components) => {
    // BIC only compares fits to the same simulations, and a host's own fit may have had others.
    const chosen = fits.find((each) => each.components === components);
    const alike = fits.filter((each) => each.simulations === chosen.simulations && each.seed === chosen.seed);
    const [x, y] = [alike.map((each) => each.components), alike.map((each) => each.bic)];
    plot(
      "#bic",
      [{ ...line(x, y, "soft"), mode: "lines+markers" }, dots([components], [chosen.bic], "surrogate", { size: 16 })],
      {
        x: { title: "Components", tickvals: x },
        y: { title: "BIC (lower is better)" },
        margin: { l: 68, r: 12, t: 8, b: 44 },
      },
    );
    setText("#bic-caption", `The large dot is the fit in use, learnt from ${count(chosen.simulations)} simulations.`);
  },
  panel,
);
