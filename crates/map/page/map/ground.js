// Draws what never moves: terrain, water, roads, scenery, buildings and rooms.

import { BLOCK, CELL, blockName } from "./view.js";

/** @import { LandblockDrawing, ShadedPolygon, FloorPlan, TerrainDrawing, TopView } from "./api.js" */
/** @import { DrawingCache } from "./drawings.js" */
/** @import { View } from "./view.js" */
/** @typedef {[hue: number, saturation: number, lightness: number]} Colour */

/** @type {Record<"grass" | "rock" | "roof" | "floor" | "below" | "scenery", Colour>} */
const COLOURS = {
  grass: [88, 33, 72],
  rock: [32, 13, 64],
  roof: [18, 20, 62],
  floor: [42, 60, 93],
  below: [42, 22, 74],
  scenery: [36, 16, 60],
};
const WATER = "#8fbbd9";
const ROAD = "#e0d5b4";
const WALL = "#39424e";
const DUNGEON_WALL = "#7d8ea5";
const OTHER_FLOOR = "#283444";
const TRUNK = "#4f6b3a";
/** The least light that a face is given, so that no slope is black. */
const DEEPEST_SHADE = -0.6;
/** A road's width, in metres. */
const ROAD_WIDTH = 10;
/** Pixels to the metre below which scenery and rooms are too small to tell anything. */
const DETAIL = 1.1;
/** Likewise for the borders of land cells. */
const CELL_DETAIL = 2.5;

/**
 * @param {CanvasRenderingContext2D} context
 * @param {View} view
 * @param {DrawingCache} drawings
 */
export function drawGround(context, view, drawings) {
  /** @param {(drawing: LandblockDrawing, block: number) => void} draw */
  const pass = (draw) => {
    for (const block of view.blocks()) {
      const drawing = drawings.get(block);
      view.enter(context, block);
      if (drawing) draw(drawing, block);
    }
  };
  const pixel = 1 / view.scale;
  context.lineJoin = context.lineCap = "round";
  if (view.dungeon !== null) {
    pass((drawing) => drawRooms(context, view, drawing));
    return;
  }
  pass((drawing) => drawing.terrain && drawTerrain(context, drawing.terrain, pixel));
  pass((drawing) => drawing.terrain && drawRoads(context, drawing.terrain));
  pass((drawing, block) => drawBorders(context, view, drawing, block));
  if (view.scale >= DETAIL)
    pass((drawing) => drawTopView(context, drawing.scenery, COLOURS.scenery, pixel));
  pass((drawing) => drawTopView(context, drawing.roofs, COLOURS.roof, pixel));
  if (view.level < 0) {
    context.resetTransform();
    context.fillStyle = "rgb(17 22 30 / 60%)";
    context.fillRect(0, 0, context.canvas.width, context.canvas.height);
  }
  if (view.scale >= DETAIL) pass((drawing) => drawRooms(context, view, drawing));
}

/**
 * Adds x, y, x, y… to the path, as a closed loop.
 * @param {CanvasRenderingContext2D} context
 * @param {number[]} corners
 */
export function trace(context, corners) {
  for (let i = 0; i < corners.length; i += 2) {
    context[i === 0 ? "moveTo" : "lineTo"](corners[i], corners[i + 1]);
  }
  context.closePath();
}

/**
 * Fills a patch, lit by its slope. The outline closes the seams between neighbours.
 * @param {CanvasRenderingContext2D} context
 * @param {ShadedPolygon} polygon
 * @param {Colour} colour
 * @param {number} darkerEdge
 */
function drawPolygon(context, polygon, [hue, saturation, lightness], darkerEdge) {
  const lit = lightness + 26 * Math.max(polygon.light, DEEPEST_SHADE);
  context.fillStyle = `hsl(${hue} ${saturation}% ${lit}%)`;
  context.strokeStyle = `hsl(${hue} ${saturation}% ${lit - darkerEdge}%)`;
  context.beginPath();
  trace(context, polygon.corners);
  context.fill();
  context.stroke();
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {TerrainDrawing} terrain
 * @param {number} pixel A pixel, in metres.
 */
function drawTerrain(context, terrain, pixel) {
  context.lineWidth = pixel;
  context.beginPath();
  if (/^w+$/.test(terrain.vertices)) {
    context.rect(0, 0, BLOCK, BLOCK);
  } else {
    // Without a base, the dark page would show in the seams.
    drawPolygon(
      context,
      { corners: [0, 0, BLOCK, 0, BLOCK, BLOCK, 0, BLOCK], light: 0, steep: false },
      COLOURS.grass,
      0,
    );
    for (const polygon of terrain.triangles)
      drawPolygon(context, polygon, polygon.steep ? COLOURS.rock : COLOURS.grass, 0);
    context.beginPath();
    for (let cell = 0; cell < 64; cell++) trace(context, wetPart(terrain, cell >> 3, cell & 7));
  }
  context.fillStyle = context.strokeStyle = WATER;
  context.fill();
  context.stroke();
}

/**
 * The outline of a land cell's water. The shore lies halfway between a wet corner and a dry one.
 * @param {TerrainDrawing} terrain
 * @param {number} column
 * @param {number} row
 */
function wetPart(terrain, column, row) {
  const corners = [
    [column, row],
    [column + 1, row],
    [column + 1, row + 1],
    [column, row + 1],
  ];
  const wet = corners.map(([x, y]) => terrain.vertices[9 * x + y] === "w");
  return corners.flatMap(([x, y], index) => {
    const next = (index + 1) % 4;
    const shore =
      wet[index] === wet[next] ? [] : [(x + corners[next][0]) / 2, (y + corners[next][1]) / 2];
    return [...(wet[index] ? [x, y] : []), ...shore].map((cells) => cells * CELL);
  });
}

/**
 * A road joins neighbouring road vertices, and cuts a corner only where it cannot go round it.
 * @param {CanvasRenderingContext2D} context
 * @param {TerrainDrawing} terrain
 */
function drawRoads(context, terrain) {
  /** @type {(x: number, y: number) => boolean} */
  const isRoad = (x, y) => y >= 0 && y < 9 && terrain.vertices[9 * x + y] === "r";
  context.beginPath();
  for (let vertex = 0; vertex < 81; vertex++) {
    const [x, y] = [Math.floor(vertex / 9), vertex % 9];
    if (!isRoad(x, y)) continue;
    for (const [east, north] of [
      [1, 0],
      [0, 1],
      [1, 1],
      [1, -1],
    ]) {
      const goesRound = east * north !== 0 && (isRoad(x + east, y) || isRoad(x, y + north));
      if (isRoad(x + east, y + north) && !goesRound) {
        context.moveTo(x * CELL, y * CELL);
        context.lineTo((x + east) * CELL, (y + north) * CELL);
      }
    }
  }
  context.lineWidth = ROAD_WIDTH;
  context.strokeStyle = ROAD;
  context.stroke();
}

/**
 * The borders of the landblock and of its cells, and its name.
 * @param {CanvasRenderingContext2D} context
 * @param {View} view
 * @param {LandblockDrawing} drawing
 * @param {number} block
 */
function drawBorders(context, view, drawing, block) {
  const ink = drawing.terrain ? "30 45 30" : "150 165 185";
  context.lineWidth = 1 / view.scale;
  context.strokeStyle = `rgb(${ink} / 28%)`;
  context.strokeRect(0, 0, BLOCK, BLOCK);
  if (view.scale >= CELL_DETAIL && drawing.terrain) {
    context.strokeStyle = `rgb(${ink} / 8%)`;
    context.beginPath();
    for (let at = CELL; at < BLOCK; at += CELL) {
      trace(context, [at, 0, at, BLOCK]);
      trace(context, [0, at, BLOCK, at]);
    }
    context.stroke();
  }
  const damaged = drawing.holes.length > 0;
  context.scale(1 / view.scale, -1 / view.scale);
  context.font = "11px system-ui, sans-serif";
  context.fillStyle = damaged ? "#b3261e" : `rgb(${ink} / 60%)`;
  context.fillText(blockName(block) + (damaged ? " (damaged data)" : ""), 5, -6);
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {TopView} topView
 * @param {Colour} colour
 * @param {number} pixel
 */
function drawTopView(context, topView, colour, pixel) {
  context.lineWidth = pixel;
  for (const polygon of topView.tops) drawPolygon(context, polygon, colour, 18);
  context.fillStyle = TRUNK;
  for (const [x, y, radius] of topView.discs) {
    context.beginPath();
    context.arc(x, y, Math.max(radius, 1.3 * pixel), 0, 2 * Math.PI);
    context.fill();
  }
}

/**
 * The floor that the view shows. In a dungeon the others lie faintly under it.
 * @param {CanvasRenderingContext2D} context
 * @param {View} view
 * @param {LandblockDrawing} drawing
 */
function drawRooms(context, view, drawing) {
  const [inDungeon, pixel] = [view.dungeon !== null, 1 / view.scale];
  const plans = drawing.rooms.filter((plan) => plan.dungeon === inDungeon);
  const shown = plans.filter((plan) => plan.level === view.level);
  context.lineWidth = pixel;
  if (inDungeon) {
    context.fillStyle = context.strokeStyle = OTHER_FLOOR;
    for (const plan of plans) {
      traceFloors(context, [plan]);
      context.fill();
      context.stroke();
    }
  }
  drawStairwells(context, view, drawing, shown);
  for (const polygon of shown.flatMap((plan) => plan.floors)) {
    drawPolygon(
      context,
      polygon,
      polygon.steep ? COLOURS.rock : COLOURS.floor,
      view.scale > 5 ? 7 : 0,
    );
  }
  for (const plan of shown) drawTopView(context, plan.furniture, COLOURS.scenery, pixel);
  context.lineWidth = Math.min(Math.max(0.22, 1.2 * pixel), 4 * pixel);
  context.strokeStyle = inDungeon ? DUNGEON_WALL : WALL;
  for (const plan of shown) {
    context.beginPath();
    for (const wall of plan.walls) trace(context, wall);
    context.stroke();
  }
}

/**
 * What can be seen of the floors below: in a building all that is under its roof, and in a dungeon
 * the rest of the rooms that reach up to this floor.
 * @param {CanvasRenderingContext2D} context
 * @param {View} view
 * @param {LandblockDrawing} drawing
 * @param {FloorPlan[]} shown
 */
function drawStairwells(context, view, drawing, shown) {
  const rooms = new Set(shown.map((plan) => plan.room));
  const wings = new Set(shown.map((plan) => plan.wing));
  const isSeen = (/** @type {FloorPlan} */ plan) =>
    plan.dungeon ? rooms.has(plan.room) : wings.has(plan.wing);
  const below = drawing.rooms.filter((plan) => plan.level < view.level && isSeen(plan));
  context.save();
  if (view.dungeon === null && below.length > 0) {
    context.beginPath();
    for (const polygon of drawing.roofs.tops) trace(context, polygon.corners);
    context.clip();
  }
  for (const polygon of below.sort((a, b) => a.level - b.level).flatMap((plan) => plan.floors)) {
    drawPolygon(context, polygon, COLOURS.below, 7);
  }
  context.restore();
}

/**
 * Makes the path the floors of these plans.
 * @param {CanvasRenderingContext2D} context
 * @param {FloorPlan[]} plans
 */
export function traceFloors(context, plans) {
  context.beginPath();
  for (const polygon of plans.flatMap((plan) => plan.floors)) trace(context, polygon.corners);
}
