// The share dialog, and the embed mode that it offers.

import { $, $$, element, onClick, setText } from "./dom.js";
import { onRender, whenChanged } from "./render.js";
import { Resource } from "./resource.js";
import { link, state } from "./state.js";

const qr = new Resource("qr", { quiet: true });
const controls = $$("[data-control]");
const names = [...new Set(controls.map((control) => control.dataset.control))];
const boxes = names.map((value) => element("input", { type: "checkbox", value, checked: "" }));
const ownPage = () => link({ embed: false, controls: "all" });

function writeEmbedCode() {
  const chosen = boxes.filter((box) => box.checked).map((box) => box.value);
  const src = link({ embed: true, controls: chosen.length === names.length ? "all" : chosen.join() || "none" });
  const frame = element("iframe", { src, width: 1200, height: 680, title: document.title, style: "border:0" });
  $("#embed-code").value = frame.outerHTML;
}

$("#embed-controls").append(...boxes.map((box) => element("label", { class: "check" }, box, box.value)));
$("#embed-controls").addEventListener("change", writeEmbedCode);

onClick("[data-share]", () => {
  $("#share-link").value = ownPage();
  $("#share-local").hidden = !["localhost", "127.0.0.1", "[::1]"].includes(location.hostname);
  setText("#share-status", "");
  qr.want({ text: ownPage() });
  writeEmbedCode();
  $("#share").showModal();
});

onClick("[data-copy]", async (button) => {
  const field = $(button.dataset.copy);
  field.select();
  try {
    await navigator.clipboard.writeText(field.value);
    setText("#share-status", "Copied.");
  } catch {
    // Browsers keep the clipboard from pages served over plain HTTP.
    setText("#share-status", "It is selected: press Ctrl+C or ⌘C to copy it.");
  }
});

whenChanged(
  () => [qr.current ?? null, qr.error],
  (code, error) => {
    $("#qr").style.visibility = code ? "visible" : "hidden";
    if (code) $("#qr").src = `data:image/svg+xml,${encodeURIComponent(code.svg)}`;
    if (error) setText("#share-status", "This link is too long for a QR code.");
  },
);

onRender(() => {
  const shown = state.embed && state.controls !== "all" ? state.controls.split(",") : names;
  for (const control of controls) control.classList.toggle("left-out", !shown.includes(control.dataset.control));
  $("#own-page").href = ownPage();
});
