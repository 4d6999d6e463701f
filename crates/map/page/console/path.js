// A drawing of the reports before, in and after an incident, from above.

import { BLOCK, gap, pointOf } from "../map/view.js";

/** @import { PathPoint } from "../map/api.js" */

const [WIDTH, HEIGHT, MARGIN] = [640, 300, 44];
/** Reports further than this from the first finding, in metres, follow a teleport. */
const REACH = 3 * BLOCK;
/** Pixels that a label keeps from the others. */
const LABEL_GAP = 34;
/** @type {Record<string, string>} */
const COLOURS = { reject: "#d81b3c", suspect: "#c77700", "": "#2f7df6" };

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {...(Node | string)} children
 */
function shape(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  Object.entries(attributes).forEach(([name, value]) => made.setAttribute(name, `${value}`));
  made.append(...children);
  return made;
}

/** @param {PathPoint[]} path */
export function drawPath(path) {
  const all = path.map((it) => ({ ...it, ...pointOf([it.cell, it.x, it.y, it.z]) }));
  const first = all.find((it) => it.verdict) ?? all[0];
  const near = all.filter((it) => gap(it, first) <= REACH);
  const [xs, ys] = [near.map((it) => it.x), near.map((it) => it.y)];
  const [west, east, south, north] = [xs, ys].flatMap((it) => [Math.min(...it), Math.max(...it)]);
  const fit = Math.min(
    (WIDTH - 3 * MARGIN) / (east - west),
    (HEIGHT - 2 * MARGIN) / (north - south),
  );
  const scale = Math.min(fit, 40);
  const points = near.map((it) => ({
    ...it,
    x: WIDTH / 2 + (it.x - (west + east) / 2) * scale,
    y: HEIGHT / 2 - (it.y - (south + north) / 2) * scale,
  }));
  const strides = points.slice(1).map(({ x, y, verdict }, index) => {
    const from = points[index];
    return shape("path", {
      d: `M${from.x} ${from.y}L${x} ${y}`,
      stroke: COLOURS[verdict],
      "stroke-width": 2,
    });
  });
  const dots = points.map(({ x, y, verdict }) =>
    shape("circle", { cx: x, cy: y, r: verdict ? 5 : 3.5, fill: COLOURS[verdict] }),
  );
  /** @type {typeof points} */
  const labelled = [];
  for (const point of [...points.filter((it) => it.verdict), ...points]) {
    if (labelled.every((other) => gap(other, point) > LABEL_GAP)) labelled.push(point);
  }
  const labels = labelled.map(({ x, y, seconds }) =>
    shape("text", { x: x + 8, y: y - 6 }, `${seconds > 0 ? "+" : ""}${seconds.toFixed(1)} s`),
  );
  const metres = [1, 2, 5, 10, 20, 50, 100].find((metres) => metres * scale >= 40) ?? 200;
  const key = Object.entries(COLOURS).map(([verdict, fill]) =>
    shape("tspan", { fill, dx: 12 }, `● ${verdict || "other reports"}`),
  );
  return shape(
    "svg",
    {
      viewBox: `0 0 ${WIDTH} ${HEIGHT}`,
      role: "img",
      "aria-label": "The player's path",
      "font-size": 12,
      fill: "#333",
    },
    shape("rect", { width: WIDTH, height: HEIGHT, rx: 6, fill: "#f6f7f9" }),
    ...strides,
    ...dots,
    ...labels,
    shape("text", { x: 0, y: 20 }, ...key),
    shape("path", { d: `M12 ${HEIGHT - 12}h${metres * scale}`, stroke: "#333" }),
    shape("text", { x: 12, y: HEIGHT - 18 }, `${metres} m. North is up.`),
  );
}
