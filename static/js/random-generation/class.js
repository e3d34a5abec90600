// A class's files. They are sent end to end, with their sizes, and never leave this tab otherwise.

import { $, config, element, fillTable, onClick, setText } from "../shared/dom.js";
import { downloadCsv } from "../shared/download.js";
import { fixed, percent, plural, ratio } from "../shared/format.js";
import { onRender, render, whenChanged } from "../shared/render.js";
import { Resource } from "../shared/resource.js";
import { onState, state } from "../shared/state.js";

const results = new Resource("random-generation", { quiet: true });
let upload; // { names, sizes, body }
let refusal = "";

const settings = () => ({ tolerance: state.tolerance, sizes: upload.sizes });

$("#files").addEventListener("change", async ({ target }) => {
  const files = [...target.files];
  if (!files.length) return;
  const joined = new Blob(files);
  refusal =
    joined.size > config.facts.largestBody ? `These files come to more than ${config.facts.largestBody / 1e6} MB.` : "";
  render();
  if (refusal) return;
  // A copy, as a browser will not send a file again once it has changed on disk.
  const body = new Blob([await joined.arrayBuffer()], { type: "text/csv" });
  upload = { names: files.map((file) => file.name), sizes: files.map((file) => file.size).join(), body };
  results.want(settings(), upload.body);
});
// Choosing the same file again, once it is mended, must count as a change.
onClick("#files", (input) => (input.value = ""));

onState(() => {
  if (upload && !results.holds(settings())) results.want(settings(), upload.body);
});

onRender(() => {
  setText("#class-error", refusal || results.error.replace(/^File (\d+)/, (_, number) => upload.names[number - 1]));
  $("#class").setAttribute("aria-busy", results.pending);
  $("#class-tables").hidden = !results.value;
  if (!results.value) return setText("#class-result", results.pending ? "Working…" : "");
  const { people, skipped, group } = results.value;
  const left = skipped.length ? ` ${plural(skipped.length, "sequence")} could not be used: see the notes.` : "";
  const earlier = refusal || results.error ? "From the earlier files: " : "";
  setText(
    "#class-result",
    `${earlier}${group.best_model} explains ${plural(people.length, "person", "people")} best. The most random was ${group.most_random}.${left}`,
  );
});

const ranked = (group) => Object.entries(group.models).sort(([, a], [, b]) => b.log_likelihood - a.log_likelihood);

whenChanged(
  () => [results.value],
  ({ people, skipped, group }) => {
    fillTable(
      "#group",
      ranked(group).map(([name, model]) => [
        name,
        fixed(model.log_likelihood, 1),
        ratio(model.log_bayes_factor),
        percent(model.mean_probability),
        model.best_for,
        model.no_row_for,
      ]),
    );
    const words = (text) => element("span", { class: "words hint" }, text);
    const row = ({
      name,
      distance_from_random: distance,
      best_model: best,
      model_probabilities: chances,
      length,
      unit,
      notes,
    }) => [name, fixed(distance, 1), best, percent(chances[best]), `${length}\u00a0(${unit})`, words(notes.join(" "))];
    fillTable("#people", [
      ...people.toSorted((a, b) => a.distance_from_random - b.distance_from_random).map(row),
      ...skipped.map(({ name, reason }) => [name, "–", "–", "–", "–", words(`Not used: ${reason}`)]),
    ]);
  },
);

onClick("#people-csv", () => {
  const { people, skipped } = results.value;
  const spread = ["summaries", "model_probabilities", "feature_probabilities"];
  const columns = [
    "unit",
    "length",
    "distance_from_random",
    "best_model",
    ...spread.flatMap((field) => Object.keys(people[0][field])),
  ];
  const flat = (each) => Object.assign({ ...each }, ...spread.map((field) => each[field]));
  const row = (each) => [
    each.name,
    ...columns.map((column) => flat(each)[column]),
    each.reason ?? each.notes.join(" "),
  ];
  downloadCsv("class-people.csv", ["participant", ...columns, "notes"], [...people, ...skipped].map(row));
});

onClick("#group-csv", () => {
  const models = ranked(results.value.group);
  downloadCsv(
    "class-group.csv",
    ["model", ...Object.keys(models[0][1])],
    models.map(([name, model]) => [name, ...Object.values(model)]),
  );
});
