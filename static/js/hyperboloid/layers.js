// The things that can be drawn on a map of the square, as Plotly traces.

import { config } from "../shared/dom.js";
import { MAP_MARGIN, dots, strokes } from "../shared/plot.js";
import { colour } from "../shared/theme.js";

export const RANGE = [config.settings.theta1.minimum, config.settings.theta1.maximum];
const WEIGHT_CLASSES = 5;

export function mapLayout({ bare = false, ...more } = {}) {
  const axis = (title) => ({
    range: RANGE,
    dtick: 1,
    showgrid: false,
    showline: true,
    mirror: true,
    ...(bare ? { ticks: "", showticklabels: false } : { ticks: "outside", ticklen: 3, title }),
  });
  return {
    x: axis("θ<sub>1</sub>, left to right"),
    y: axis("θ<sub>2</sub>, bottom to top"),
    margin: bare ? { l: 1, r: 1, t: 1, b: 1 } : MAP_MARGIN,
    plot_bgcolor: colour("card"),
    ...more,
  };
}

export function raster(cells, zmin, colorscale) {
  const side = (RANGE[1] - RANGE[0]) / parseInt(cells.shape, 10);
  const grid = { x0: RANGE[0] + side / 2, y0: RANGE[0] + side / 2, dx: side, dy: side };
  return { type: "heatmap", z: { ...cells }, ...grid, zmin, zmax: 100, zsmooth: "fast", showscale: false, colorscale };
}

export const truth = (scene) => ({
  ...raster(scene.truth, 0, [[0, colour("card")], [0.12, colour("heat-low")], [1, colour("heat")]]),
  name: "True posterior",
});

/** Sorts weighted things into a few classes, so that each class is one trace. `strength` is up to 1. */
export function byWeight(items, trace) {
  const heaviest = Math.max(...items.map((item) => item.weight));
  return Array.from({ length: WEIGHT_CLASSES }, (_, index) => {
    const members = items.filter((item) => Math.ceil((WEIGHT_CLASSES * item.weight) / heaviest) === index + 1);
    return trace(members, (index + 1) / WEIGHT_CLASSES);
  });
}

export const ellipses = (components, name = "surrogate") =>
  byWeight(components, (members, strength) => {
    const [x, y] = strokes(members.map((member) => member.outline));
    const line = { color: colour(name, 0.15 + 0.65 * strength), width: 0.6 + 1.2 * strength, simplify: false };
    const fill = { fill: "toself", fillcolor: colour(name, 0.1 * strength) };
    return { x, y, mode: "lines", line, ...fill, name: "Surrogate", showlegend: strength === 1 };
  });

/** A dot's area shows its weight. `size` is that of an average dot among a thousand. */
export function particles(cloud, method, size = 5) {
  const points = cloud?.particles ?? [];
  const usual = size * Math.min(1.5, (1000 / points.length) ** 0.25);
  const sizes = cloud?.weights?.map((weight) => usual * Math.sqrt(weight * points.length)) ?? usual;
  const [x, y] = [0, 1].map((side) => points.map((point) => point[side]));
  const marker = { color: colour(method, 0.8), size: sizes, opacity: 1, line: { width: 0 } };
  return { x, y, mode: "markers", marker, name: "Accepted particles", uid: "particles" };
}

function marks(points, name, symbol, size, label) {
  const style = { symbol, size, line: { color: colour("card"), width: 1.5 } };
  return { ...dots(points.map((point) => point[0]), points.map((point) => point[1]), name, style), name: label, cliponaxis: false };
}

export const anchors = () => [
  marks(config.facts.anchors[0], "blue-pair", "triangle-up", 17, "Blue microphones"),
  marks(config.facts.anchors[1], "purple-pair", "diamond", 14, "Purple microphones"),
];
export const source = (scene, size = 23) => marks(scene.source ? [scene.source] : [], "source", "star", size, "Source");
export const mean = (cloud) => marks(cloud ? [cloud.estimated_mean] : [], "amber", "square", 15, "Estimated mean");
export const place = (point) => marks([point], "simulation", "x", 17, "Inspected place");
