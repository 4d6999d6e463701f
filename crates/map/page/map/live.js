// Draws what changes: movers, their trails, doors, and what is picked out.

import { isRoom } from "./drawings.js";
import { trace, traceFloors } from "./ground.js";
import { CELL, blockOf, pointOf } from "./view.js";

/** @import { MapPosition } from "./api.js" */
/** @import { DrawingCache } from "./drawings.js" */
/** @import { ShownObjects, ShownObject } from "./objects.js" */
/** @import { View } from "./view.js" */

/**
 * @typedef {object} Marks
 * @property {{id: string, cells: number[]} | null} selected
 * @property {MapPosition | null} pin What was searched for.
 * @property {MapPosition[]} violations
 */

const style = getComputedStyle(document.documentElement);
const [PLAYER, CREATURE, OBJECT, CLOSED, OPEN, VIOLATION] = [
  "player",
  "creature",
  "object",
  "closed",
  "open",
  "violation",
].map((name) => style.getPropertyValue(`--${name}`));
const SELECTED = "#ffd60a";
/** How strongly those on other floors are drawn. */
const FAINT = 0.25;
/** The least radius of a mover, and that from which its heading is shown, in pixels. */
const LEAST_RADIUS = 3.5;
const HEADING_RADIUS = 6;
/** Past this many movers in view, their trails are drawn more cheaply. */
const MANY_MOVERS = 300;
/** The trail segments that are drawn at most. In a throng each trail gets shorter. */
const MOST_SEGMENTS = 8000;

/** @param {ShownObject} object */
function colourOf({ kind }) {
  if (kind === "player") return PLAYER;
  return kind === "creature" ? CREATURE : OBJECT;
}

/**
 * @param {View} view
 * @param {ShownObject} object
 */
export function isInView(view, object) {
  const [left, top, margin] = [view.left(object.x), view.top(object.y), 3 * view.scale];
  return (
    left > -margin && top > -margin && left < view.width + margin && top < view.height + margin
  );
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {View} view
 * @param {ShownObjects} objects
 */
export function drawTrails(context, view, objects) {
  const movers = [...objects.all.values()].filter(
    (it) => it.trail.length > 1 && it.level === view.level && isInView(view, it),
  );
  const longest = Math.max(Math.floor(MOST_SEGMENTS / movers.length), 2);
  // A line no wider than a pixel is several times cheaper to draw.
  const areMany = movers.length > MANY_MOVERS;
  context.lineWidth = areMany ? 1 / devicePixelRatio : 2;
  context.lineJoin = "round";
  context.globalAlpha = areMany ? 0.6 : 0.45;
  for (const object of movers) {
    context.strokeStyle = colourOf(object);
    context.beginPath();
    for (const point of object.trail.slice(-longest))
      context.lineTo(view.left(point.x), view.top(point.y));
    context.stroke();
  }
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {View} view
 * @param {DrawingCache} drawings
 * @param {ShownObjects} objects
 * @param {Marks} marks
 */
export function drawLive(context, view, drawings, objects, marks) {
  context.save();
  for (const cell of marks.selected?.cells ?? []) drawCell(context, view, drawings, cell);
  const shown = [...objects.all.values()].filter((object) => isInView(view, object));
  for (const object of shown) if (object.outline.length > 0) drawOutline(context, view, object);
  context.restore();
  if (shown.length <= MANY_MOVERS) drawTrailHeads(context, view, shown);
  for (const object of shown) if (object.outline.length === 0) drawRound(context, view, object);
  for (const spot of marks.violations) drawRing(context, view, drawings, spot, VIOLATION);
  if (marks.pin) drawRing(context, view, drawings, marks.pin, SELECTED);
  const selected = objects.all.get(marks.selected?.id ?? "");
  context.globalAlpha = 1;
  if (selected)
    ring(
      context,
      view.left(selected.x),
      view.top(selected.y),
      Math.max(selected.radius * view.scale, LEAST_RADIUS) + 5,
      SELECTED,
    );
}

/**
 * Joins each mover to its trail, which grows only with each answer.
 * @param {CanvasRenderingContext2D} context
 * @param {View} view
 * @param {ShownObject[]} shown
 */
function drawTrailHeads(context, view, shown) {
  context.lineWidth = 2;
  context.globalAlpha = 0.45;
  for (const object of shown) {
    const last = object.trail.at(-1);
    if (!last || object.level !== view.level) continue;
    context.strokeStyle = colourOf(object);
    context.beginPath();
    context.moveTo(view.left(last.x), view.top(last.y));
    context.lineTo(view.left(object.x), view.top(object.y));
    context.stroke();
  }
}

/**
 * A shadow cell of the selected object.
 * @param {CanvasRenderingContext2D} context
 * @param {View} view
 * @param {DrawingCache} drawings
 * @param {number} cell
 */
function drawCell(context, view, drawings, cell) {
  view.enter(context, blockOf(cell));
  traceFloors(context, drawings.plansOf(cell));
  context.fillStyle = "rgb(255 214 10 / 30%)";
  if (!isRoom(cell)) {
    const index = (cell & 0xff) - 1;
    context.rect((index >> 3) * CELL, (index & 7) * CELL, CELL, CELL);
    context.fillStyle = "rgb(255 214 10 / 16%)";
    context.strokeStyle = "#c9a400";
    context.lineWidth = 1 / view.scale;
    context.stroke();
  }
  context.fill();
}

/**
 * A door, or anything else that collides by polygons.
 * @param {CanvasRenderingContext2D} context
 * @param {View} view
 * @param {ShownObject} object
 */
function drawOutline(context, view, object) {
  const isOpen = object.kind === "open door";
  const colour = object.kind === "closed door" ? CLOSED : colourOf(object);
  view.enter(context, object.block);
  context.globalAlpha = object.level === view.level ? 1 : FAINT / 2;
  context.beginPath();
  trace(context, object.outline);
  context.lineWidth = (isOpen ? 4.5 : 3.5) / view.scale;
  context.strokeStyle = isOpen ? OPEN : colour;
  context.stroke();
  context.fillStyle = context.strokeStyle = isOpen ? "#c8f5ea" : colour;
  context.lineWidth = 1.5 / view.scale;
  context.fill();
  context.stroke();
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {View} view
 * @param {ShownObject} object
 */
function drawRound(context, view, object) {
  const radius = Math.max(object.radius * view.scale, LEAST_RADIUS);
  const left = view.left(object.x);
  const top = view.top(object.y);
  context.globalAlpha = object.level === view.level ? 1 : FAINT;
  if (radius < HEADING_RADIUS) {
    const image = sprite(colourOf(object), Math.round(radius * 2) / 2);
    const size = image.width / devicePixelRatio;
    context.drawImage(image, snapped(left - size / 2), snapped(top - size / 2), size, size);
    return;
  }
  disc(context, left, top, radius, colourOf(object));
  const angle = (object.heading * Math.PI) / 180;
  context.beginPath();
  context.moveTo(left, top);
  context.lineTo(left + radius * Math.sin(angle), top - radius * Math.cos(angle));
  context.stroke();
}

/** @param {number} pixels */
const snapped = (pixels) => Math.round(pixels * devicePixelRatio) / devicePixelRatio;

/** @type {Map<string, HTMLCanvasElement>} */
const sprites = new Map();

/**
 * Copying a small picture is far cheaper than drawing a circle, and thousands are drawn each frame.
 * @param {string} colour
 * @param {number} radius
 */
function sprite(colour, radius) {
  const key = `${colour} ${radius} ${devicePixelRatio}`;
  let image = sprites.get(key);
  if (!image) {
    image = document.createElement("canvas");
    image.width = image.height = Math.ceil((2 * radius + 2) * devicePixelRatio);
    const [context, middle] = [image.getContext("2d"), image.width / 2 / devicePixelRatio];
    context?.scale(devicePixelRatio, devicePixelRatio);
    if (context) disc(context, middle, middle, radius, colour);
    sprites.set(key, image);
  }
  return image;
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {number} left
 * @param {number} top
 * @param {number} radius
 * @param {string} colour
 */
function disc(context, left, top, radius, colour) {
  context.beginPath();
  context.arc(left, top, radius, 0, 2 * Math.PI);
  context.fillStyle = colour;
  context.fill();
  context.lineWidth = 1.2;
  context.strokeStyle = "#fff";
  context.stroke();
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {View} view
 * @param {DrawingCache} drawings
 * @param {MapPosition} spot
 * @param {string} colour
 */
function drawRing(context, view, drawings, spot, colour) {
  const [{ level, dungeon }, { x, y }] = [drawings.locate(spot), pointOf(spot)];
  context.globalAlpha = level === view.level ? 1 : FAINT;
  if (dungeon === view.dungeon) ring(context, view.left(x), view.top(y), 8, colour);
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {number} left
 * @param {number} top
 * @param {number} radius
 * @param {string} colour
 */
function ring(context, left, top, radius, colour) {
  context.beginPath();
  context.arc(left, top, radius, 0, 2 * Math.PI);
  context.lineWidth = 4;
  context.strokeStyle = "rgb(24 32 43 / 55%)";
  context.stroke();
  context.lineWidth = 2.5;
  context.strokeStyle = colour;
  context.stroke();
}
