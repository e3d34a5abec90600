// The confusion matrix for the table that the sequence on show was compared with.

import { $, $$, fillTable, setText } from "../shared/dom.js";
import { count, list, percent } from "../shared/format.js";
import { nearScreen, onRender, whenChanged } from "../shared/render.js";
import { Resource } from "../shared/resource.js";
import { state } from "../shared/state.js";
import { featureLabels, person } from "./person.js";

const open = nearScreen($("#trust"));
const confusion = new Resource("random-generation/confusion");

onRender(() => {
  if (open())
    confusion.want({
      length: person.value?.length,
      unit: person.value?.unit ?? state.unit,
      tolerance: state.tolerance,
    });
  $("#accuracy").classList.toggle("waiting", !confusion.fresh);
});

whenChanged(
  () => [confusion.value],
  ({ models, shares, trials, accuracy, feature_accuracy: features }) => {
    fillTable(
      "#confusion",
      models.map((model, row) => [model, ...shares[row].map((share) => count(100 * share))]),
    );
    $$("#confusion td").forEach((cell, at) => cell.style.setProperty("--value", shares.flat()[at]));
    const each = Object.entries(features).map(
      ([feature, share]) => `${featureLabels[feature].toLowerCase()} in ${percent(share)}`,
    );
    setText(
      "#accuracy",
      `Of ${trials} simulated sequences, ABC names the right sampler for ${percent(accuracy)}, where guessing gets 1 in ${models.length}. ` +
        `It is right about ${list(each)}.`,
    );
  },
);
