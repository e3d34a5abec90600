// Every method's cloud, side by side.

import { $, $$, setText } from "../shared/dom.js";
import { fixed } from "../shared/format.js";
import { plot } from "../shared/plot.js";
import { onRender, whenChanged } from "../shared/render.js";
import { paintCloud } from "./cloud.js";
import * as layers from "./layers.js";
import { currentCloud, isCurrent, othersWait, scene, shownMethods } from "./results.js";

for (const figure of $$("[data-compare]")) {
  const method = figure.dataset.compare;
  onRender(() => {
    figure.hidden = !shownMethods().includes(method);
    figure.classList.toggle("waiting", !isCurrent(method));
  });
  whenChanged(
    () => [scene.value, currentCloud(method) ?? (othersWait() ? null : undefined)],
    (shown, cloud) => {
      plot(
        $(".plot", figure),
        [layers.truth(shown)],
        layers.mapLayout({ bare: true, shapes: layers.source(shown, 10) }),
      );
      paintCloud($(".plot", figure), cloud, method);
      const { hpd_share: share, calibration_gap: gap, arm_imbalance: arms } = cloud?.scores ?? {};
      setText(
        $(".numbers", figure),
        cloud ? `share ${fixed(share)} · gap ${fixed(gap)} · arms ${fixed(arms)}` : "Not run yet",
      );
    },
    figure,
  );
}
