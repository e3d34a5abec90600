// The one place where trouble and progress are shown. It floats, so nothing on the page moves.

import { $, setText } from "./dom.js";

const messages = new Map();
const tasks = new Map();

/** Shows `text` on behalf of `owner`, until that owner clears it with "". */
export function notify(owner, text) {
  if (text) messages.set(owner, text);
  else messages.delete(owner);
  const [latest = ""] = [...messages.values()].slice(-1);
  setText("#notice-text", latest);
  $("#notice").hidden = !latest;
}

/** `report` is a line of progress from the server, or undefined when `owner` has finished. */
export function showProgress(owner, report) {
  if (report) tasks.set(owner, report);
  else tasks.delete(owner);
  const [first] = tasks.values();
  $("#progress").hidden = !first;
  if (!first) return;
  setText("#progress span", `${first.stage}…`);
  $("#progress progress").value = first.progress;
}

$("#notice button").addEventListener("click", () => {
  messages.clear();
  notify(null, "");
});
