// What part of the world is shown, and the gestures that change it. Map coordinates are metres from
// the south-west corner of the whole world.

/** @import { MapPosition } from "./api.js" */
/** @typedef {{x: number, y: number}} Point */

/** The side of a landblock and of a land cell, in metres. */
export const BLOCK = 192;
export const CELL = 24;
/** The last column and row of landblocks. */
const LAST_BLOCK = 254;
/** The most landblocks across the screen, since each one must be read and sent. */
const MOST_BLOCKS_ACROSS = 10;
/** Pixels to the metre. */
const CLOSEST = 120;
/** A press that moves fewer pixels than this is a click. */
const CLICK_SLOP = 4;

/**
 * The landblock of a cell, as its column × 256 + its row.
 * @param {number} cell
 */
export const blockOf = (cell) => cell >>> 16;

/**
 * @param {number} block
 * @returns {Point}
 */
export const cornerOf = (block) => ({ x: (block >> 8) * BLOCK, y: (block & 0xff) * BLOCK });

/**
 * @param {MapPosition} spot
 * @returns {Point}
 */
export function pointOf([cell, x, y]) {
  const corner = cornerOf(blockOf(cell));
  return { x: corner.x + x, y: corner.y + y };
}

/** @param {number} block */
export const blockName = (block) => `0x${block.toString(16).toUpperCase().padStart(4, "0")}`;

/**
 * As the game shows them: "42.1N, 33.6E".
 * @param {Point} point
 */
export function coordinatesOf({ x, y }) {
  /** @type {(metres: number, sides: string) => string} */
  const side = (metres, [above, below]) => {
    const units = metres / 240 - 101.95;
    return Math.abs(units).toFixed(1) + (units < 0 ? below : above);
  };
  return `${side(y, "NS")}, ${side(x, "EW")}`;
}

export class View {
  /** The point in the middle. */
  x = 128.5 * BLOCK;
  y = 128.5 * BLOCK;
  /** Pixels to the metre. */
  scale = 6;
  width = 1;
  height = 1;
  /** The floor that is shown. */
  level = 0;
  /**
   * The landblock whose dungeon is shown alone, or null outdoors.
   * @type {number | null}
   */
  dungeon = null;

  /** Differs whenever anything would be drawn elsewhere. */
  get key() {
    return [this.x, this.y, this.scale, this.width, this.height, this.level, this.dungeon].join();
  }

  /** @param {number} x */
  left(x) {
    return (x - this.x) * this.scale + this.width / 2;
  }

  /** @param {number} y */
  top(y) {
    return (this.y - y) * this.scale + this.height / 2;
  }

  /**
   * @param {number} left
   * @param {number} top
   * @returns {Point}
   */
  pointAt(left, top) {
    return {
      x: this.x + (left - this.width / 2) / this.scale,
      y: this.y - (top - this.height / 2) / this.scale,
    };
  }

  /**
   * @param {number} right Pixels by which the picture moves.
   * @param {number} down
   */
  pan(right, down) {
    this.x -= right / this.scale;
    this.y += down / this.scale;
  }

  /**
   * Zooms about a pixel, which stays where it is.
   * @param {number} factor
   */
  zoom(factor, left = this.width / 2, top = this.height / 2) {
    const fixed = this.pointAt(left, top);
    const furthest = Math.max(this.width, this.height) / (MOST_BLOCKS_ACROSS * BLOCK);
    this.scale = Math.min(Math.max(this.scale * factor, furthest), CLOSEST);
    this.pan(left - this.left(fixed.x), top - this.top(fixed.y));
  }

  /** The columns and rows of the landblocks in view, and of those whose objects may overhang it. */
  window() {
    if (this.dungeon !== null) {
      const [column, row] = [this.dungeon >> 8, this.dungeon & 0xff];
      return { west: column, south: row, east: column, north: row };
    }
    const index = (/** @type {number} */ metres) =>
      Math.min(Math.max(Math.floor(metres / BLOCK), 0), LAST_BLOCK);
    const [low, high] = [this.pointAt(0, this.height), this.pointAt(this.width, 0)];
    return {
      west: index(low.x - CELL),
      south: index(low.y - CELL),
      east: index(high.x + CELL),
      north: index(high.y + CELL),
    };
  }

  /** Those landblocks, the middle ones first. */
  blocks() {
    const { west, south, east, north } = this.window();
    const blocks = [];
    for (let column = west; column <= east; column++) {
      for (let row = south; row <= north; row++) blocks.push((column << 8) | row);
    }
    const away = (/** @type {number} */ block) => {
      const corner = cornerOf(block);
      return Math.hypot(corner.x + BLOCK / 2 - this.x, corner.y + BLOCK / 2 - this.y);
    };
    return blocks.sort((a, b) => away(a) - away(b));
  }

  /**
   * Makes a context draw in one landblock's own coordinates.
   * @param {CanvasRenderingContext2D} context
   * @param {number} block
   */
  enter(context, block) {
    const [corner, ratio] = [cornerOf(block), devicePixelRatio];
    const scale = this.scale * ratio;
    context.setTransform(
      scale,
      0,
      0,
      -scale,
      this.left(corner.x) * ratio,
      this.top(corner.y) * ratio,
    );
  }
}

/**
 * Lets a view be dragged, pinched, scrolled and steered by keys.
 * @param {View} view
 * @param {HTMLElement} surface Takes the pointer. Its parent takes the keys.
 * @param {{click: (left: number, top: number) => void, hover: (left: number, top: number) => void, drag: () => void}} on
 */
export function bindGestures(view, surface, on) {
  /** @type {Map<number, PointerEvent>} */
  const pressed = new Map();
  let travelled = 0;
  surface.onpointerdown = (event) => {
    surface.setPointerCapture(event.pointerId);
    pressed.set(event.pointerId, event);
    travelled = 0;
  };
  surface.onpointermove = (event) => {
    const last = pressed.get(event.pointerId);
    if (!last) return on.hover(event.offsetX, event.offsetY);
    const other = [...pressed.values()].find((press) => press !== last);
    if (other) view.zoom(gap(event, other) / gap(last, other) || 1);
    view.pan((event.x - last.x) / pressed.size, (event.y - last.y) / pressed.size);
    pressed.set(event.pointerId, event);
    travelled += gap(event, last);
    if (travelled >= CLICK_SLOP) on.drag();
  };
  surface.onpointerup = (event) => {
    if (pressed.delete(event.pointerId) && travelled < CLICK_SLOP)
      on.click(event.offsetX, event.offsetY);
  };
  surface.onpointercancel = (event) => pressed.delete(event.pointerId);
  surface.onwheel = (event) => {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30);
    view.zoom(2 ** (-pixels / 400), event.offsetX, event.offsetY);
  };
  surface.parentElement?.addEventListener("keydown", (event) => {
    if (!event.ctrlKey && !event.metaKey) KEYS.get(event.key)?.(view);
  });
}

/** @type {Map<string, (view: View) => void>} */
const KEYS = new Map([
  ["ArrowLeft", (view) => view.pan(80, 0)],
  ["ArrowRight", (view) => view.pan(-80, 0)],
  ["ArrowUp", (view) => view.pan(0, 80)],
  ["ArrowDown", (view) => view.pan(0, -80)],
  ["+", (view) => view.zoom(1.5)],
  ["=", (view) => view.zoom(1.5)],
  ["-", (view) => view.zoom(1 / 1.5)],
]);

/**
 * @param {Point} a
 * @param {Point} b
 */
export const gap = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);
