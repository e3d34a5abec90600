// Saving results as files.

import { element } from "./dom.js";

/** An apostrophe keeps a spreadsheet from running text as a formula. */
function cell(value) {
  if (typeof value !== "string") return value ?? "";
  return `"${value.replace(/^[=+\-@\t\r]/, "'$&").replaceAll('"', '""')}"`;
}

export function downloadCsv(filename, header, rows) {
  const text = [header, ...rows.map((row) => row.map(cell))].map((row) => `${row.join(",")}\r\n`).join("");
  // Excel reads accents as UTF-8 only after a byte-order mark, which some other readers trip over.
  const mark = /[^\p{ASCII}]/u.test(text) ? "\ufeff" : "";
  const href = URL.createObjectURL(new Blob([mark, text], { type: "text/csv" }));
  element("a", { href, download: filename }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
