// Taking heights one at a time. They live in the URL, so a reload loses none.

import { $, config, onClick, setText } from "../shared/dom.js";
import { onRender } from "../shared/render.js";
import { keepConsistent, state, update } from "../shared/state.js";

const { lengths } = config.facts;
const draft = $("#set-draft");
// The server reads heights in many forms. These are only the ones that the box for one height takes.
const FORMS = {
  cm: {
    pattern: /^(\d{2,3})(?:[.,](\d+))?\s*(?:cm)?$/i,
    write: (whole, part) => (part ? `${whole}.${part}` : whole),
    example: "175",
  },
  in: {
    pattern: /^(\d)(?:(?:\s*(?:['’′.,-]|ft|feet)\s*|\s+)(1[01]|0?\d)?\s*(?:["”″]|''|in)?)?$/i,
    write: (feet, inches = "0") => `${feet}'${Number(inches)}`,
    example: "5 10 or 5'10",
  },
};
const ITEM = /\d\s*(?:['’′]|ft|feet|foot)(?:\s*\d+(?:\.\d+)?(?!\s*['’′f]))?|\d+(?:\.\d+|,\d{1,2}(?![\d'’′]))?/gi;

const typed = () => [...state.heights.matchAll(ITEM)];

/** How many more heights the visitor must give before there is anything to ask the server. */
export const stillNeeded = () => (state.player === "you" ? Math.max(lengths[0] - typed().length, 0) : 0);

keepConsistent((changes) => {
  if (changes.heights || changes.draft) state.player = "you";
});

$("#entry").addEventListener("submit", (event) => {
  event.preventDefault();
  const form = FORMS[state.unit];
  const match = draft.value.trim().match(form.pattern);
  setText("#entry-error", match ? "" : `Type a height such as ${form.example}.`);
  draft.setAttribute("aria-invalid", !match);
  draft.focus();
  if (!match) return;
  draft.value = "";
  update(
    { heights: `${state.heights.trimEnd()} ${form.write(match[1], match[2])}`.trimStart(), draft: "" },
    { history: "replace" },
  );
});

onClick("#undo", () =>
  update({ heights: state.heights.slice(0, typed().at(-1)?.index ?? 0).trimEnd() }, { history: "replace" }),
);

onRender(() => {
  const count = typed().length;
  const goal = lengths.find((length) => length > count) ?? lengths.at(-1);
  const words =
    count < lengths[0]
      ? `${count} of the ${goal} needed`
      : count < goal
        ? `${count} typed; ${goal} would say more`
        : `${count} typed: plenty`;
  setText("#typed-count", words);
  Object.assign($("#typed"), { max: goal, value: count });
  Object.assign(draft, { placeholder: FORMS[state.unit].example, inputMode: state.unit === "cm" ? "decimal" : "text" });
  $("#undo").disabled = !state.heights;
  $("#replay").disabled = state.player === "you";
});
