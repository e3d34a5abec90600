// One sequence: its summaries, the samplers' probabilities and a model's parameters.

import { $, $$, config, fillTable, onClick, setText, shareBar } from "../shared/dom.js";
import { downloadCsv } from "../shared/download.js";
import { percent, plural, significant } from "../shared/format.js";
import { awaits } from "../shared/frame.js";
import { notify } from "../shared/notice.js";
import { bars, dots, line, plot, rule } from "../shared/plot.js";
import { onRender, whenChanged } from "../shared/render.js";
import { Resource } from "../shared/resource.js";
import { onState, pick, state } from "../shared/state.js";
import { stillNeeded } from "./typing.js";

export const person = new Resource("random-generation/person", { quiet: true });
export const featureLabels = JSON.parse($("#features").dataset.labels);
const small = { margin: { l: 6, r: 6, t: 4, b: 26 }, y: { visible: false }, x: { nticks: 4 } };

onState(() => {
  if (stillNeeded()) person.drop();
  else person.want(pick("unit", "tolerance", "model", "player", state.player === "you" ? "heights" : "seed"));
});
for (const part of ["#experiment", "#summaries", "#estimation"]) awaits(part, person);

function inWords({ name, best_model: best, model_probabilities: chances }) {
  const verdict = `${best}, with probability ${percent(chances[best])}`;
  if (name === "you") return `Of these eight samplers, your sequence is most like ${verdict}.`;
  const outcome = best === name ? "That is right." : `That is wrong: ${name} gets ${percent(chances[name])}.`;
  return `${name} made this sequence, and ABC was not told. It names ${verdict}. ${outcome}`;
}

onRender(() => {
  if (person.pending) return;
  const waiting = `Keep going: ${plural(stillNeeded(), "more height")}, and your result appears here.`;
  setText("#result", person.fresh ? inWords(person.value) : person.error || waiting);
  $(".show").classList.toggle("empty", !person.fresh);
  $("#own-csv").disabled = !person.fresh;
});

whenChanged(
  () => [person.value],
  ({ name, values, length, unit, removed, notes, model_probabilities: models, feature_probabilities: features }) => {
    const places = values.map((_, at) => at + 1);
    const kept = values.map((value, at) => (removed.includes(at) ? null : value));
    const shown = kept.filter((value) => value !== null);
    // An outlier is drawn at the edge, so that it does not flatten the rest.
    const edge = (at) => Math.min(Math.max(values[at], Math.min(...shown) - 5), Math.max(...shown) + 5);
    const traces = [
      line(places.slice(length - 1), kept.slice(length - 1), "rule"),
      {
        ...line(places.slice(0, length), kept.slice(0, length), "estimate", { width: 1.5 }),
        mode: "lines+markers",
        marker: { size: 4 },
      },
      dots(
        removed.map((at) => at + 1),
        removed.map(edge),
        "trouble",
        { symbol: "diamond", size: 11 },
      ),
    ];
    plot("#sequence", traces, { x: { title: "Place in the sequence" }, y: { title: `Height (${unit})` } });
    setText("#whose", name === "you" ? "Your sequence" : `Played by ${name}`);
    const row = (label, share) => [label, shareBar(share), percent(share)];
    fillTable(
      "#models",
      Object.entries(models).map(([model, share]) => row(model, share)),
    );
    fillTable(
      "#features",
      Object.entries(features).map(([feature, share]) => row(featureLabels[feature], share)),
    );
    setText("#notes", notes.join(" ") || `All ${length} heights were used, and none was an outlier.`);
  },
);

whenChanged(
  () => [person.value],
  ({ summaries, random }) => {
    for (const figure of $$("[data-summary]")) {
      const [value, { centres, shares }] = [summaries, random].map((each) => each[figure.dataset.summary]);
      const anchor = dots([value], [0], "estimate", { size: 10 }); // widens the axis to take in the line
      plot($(".plot", figure), [bars(centres, shares, "rule"), anchor], {
        ...small,
        bargap: 0.05,
        shapes: [rule("x", value, "estimate", { width: 3 })],
      });
      setText($(".value", figure), significant(value));
    }
  },
  $("#summaries"),
);

whenChanged(
  () => [person.value],
  ({ parameters }) => {
    for (const figure of $$("[data-parameter]")) {
      const { prior, posterior, truth } = parameters[figure.dataset.parameter] ?? {};
      figure.hidden = !prior;
      if (!prior) continue;
      plot(
        $(".plot", figure),
        [bars(prior.centres, prior.shares, "rule"), bars(posterior.centres, posterior.shares, "estimate")],
        {
          ...small,
          x: { dtick: prior.centres.length < 5 ? 1 : undefined },
          shapes: truth === null ? [] : [rule("x", truth, "second", { width: 3 })],
        },
      );
      setText($("span", figure), `mean ${significant(prior.mean, 2)} before, ${significant(posterior.mean, 2)} after`);
    }
  },
  $("#estimation"),
);

onClick("#own-csv", () => {
  const { name, values, unit } = person.value;
  const participant = state.name.trim() || (name in config.facts.samplers ? name : "");
  if (participant)
    downloadCsv(
      `heights-${participant}.csv`,
      ["participant", "height", "unit"],
      values.map((value) => [participant, value, unit]),
    );
  else {
    notify("input", "Type your name first, so that your teacher can tell the files apart.");
    $("#set-name").focus();
  }
});
