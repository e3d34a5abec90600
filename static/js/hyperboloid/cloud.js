// A cloud of particles on a map.
//
// Thousands of SVG dots would slow every redraw, and Plotly's WebGL needs a looser security policy. So on
// screen they are painted on a canvas, which the stylesheet slips between Plotly's traces and its shapes.

import { $, element } from "../shared/dom.js";
import { colour } from "../shared/theme.js";
import { RANGE } from "./layers.js";

const OPACITY = 0.8;

/** A dot's area shows its weight. `size` is the diameter of an average dot among a thousand. */
function diameters({ particles, weights }, size) {
  const usual = size * Math.min(1.5, (1000 / particles.length) ** 0.25);
  return particles.map((_, at) => usual * Math.sqrt(weights ? weights[at] * particles.length : 1));
}

/** Paints over a map that Plotly has drawn in `node`. With no `cloud`, it clears the paint. */
export function paintCloud(node, cloud, method) {
  if (!node.layout) return;
  const canvas = $("canvas", node) ?? node.appendChild(element("canvas", { class: "cloud" }));
  const { width, margin } = node.layout;
  const side = width - margin.l - margin.r;
  canvas.style.cssText = `left:${margin.l}px;top:${margin.t}px;width:${side}px;height:${side}px`;
  canvas.width = canvas.height = Math.round(side * devicePixelRatio);
  if (!cloud) return;

  const pen = canvas.getContext("2d");
  const scale = canvas.width / (RANGE[1] - RANGE[0]);
  pen.fillStyle = colour(method, OPACITY);
  diameters(cloud, devicePixelRatio * (1.6 + side / 150)).forEach((diameter, at) => {
    const [x, y] = cloud.particles[at];
    pen.beginPath();
    pen.arc(scale * (x - RANGE[0]), scale * (RANGE[1] - y), diameter / 2, 0, 2 * Math.PI);
    pen.fill();
  });
}

/** The same cloud for a downloaded figure. */
export function cloudTrace(cloud, method) {
  const [x, y] = [0, 1].map((side) => cloud.particles.map((point) => point[side]));
  const marker = { color: colour(method), size: diameters(cloud, 5.5), opacity: OPACITY, line: { width: 0 } };
  return { x, y, mode: "markers", marker, name: "Accepted particles" };
}
