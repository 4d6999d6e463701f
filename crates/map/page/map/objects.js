// The objects in view. The server is asked a few times a second, and they glide between its answers.

import { blockOf, gap, pointOf } from "./view.js";

/** @import { ObjectRow } from "./api.js" */
/** @import { DrawingCache } from "./drawings.js" */
/** @import { Point, View } from "./view.js" */

/**
 * @typedef {object} ShownObject
 * @property {string} id
 * @property {string} kind
 * @property {number} block
 * @property {number} level
 * @property {number} heading Degrees clockwise from north.
 * @property {number} radius
 * @property {number[]} outline In its landblock's coordinates; empty if it is round.
 * @property {number} x Where it is drawn.
 * @property {number} y
 * @property {Point} from
 * @property {Point} to
 * @property {(Point & {time: number})[]} trail Oldest first.
 */

/** How long a trail is, in milliseconds. */
const TRAIL_TIME = 5000;
/** A trail gains a point after this many metres. */
const TRAIL_STEP = 0.3;
/** Anything that goes further than this between two answers, in metres, was teleported. */
const TELEPORT = 30;
/** The longest glide, in milliseconds. */
const LONGEST_GLIDE = 1000;

export class ShownObjects {
  /** @type {Map<string, ShownObject>} */
  all = new Map();
  /** Goes up with every answer. */
  version = 0;
  #answeredAt = 0;
  #glide = 1;

  clear() {
    this.all.clear();
    this.version++;
  }

  /**
   * @param {ObjectRow[]} rows
   * @param {View} view
   * @param {DrawingCache} drawings
   */
  update(rows, view, drawings) {
    const now = performance.now();
    const before = this.all;
    this.all = new Map();
    for (const [id, kind, spot, heading, radius, outline] of rows) {
      const { level, dungeon } = drawings.locate(spot);
      if (dungeon !== view.dungeon) continue;
      const to = pointOf(spot);
      const known = before.get(id);
      const walked = known && gap(known.to, to) < TELEPORT ? known : undefined;
      const from = walked ? { x: walked.x, y: walked.y } : to;
      const trail = lengthened(walked?.trail ?? [], from, now);
      this.all.set(id, {
        id,
        kind,
        block: blockOf(spot[0]),
        level,
        heading,
        radius,
        outline,
        x: from.x,
        y: from.y,
        from,
        to,
        trail,
      });
    }
    this.#glide = Math.min(now - this.#answeredAt, LONGEST_GLIDE);
    this.#answeredAt = now;
    this.version++;
  }

  /**
   * Moves everyone to where they should be drawn now.
   * @param {number} now
   * @returns {boolean} Whether anyone moved.
   */
  advance(now) {
    const share = Math.min(Math.max((now - this.#answeredAt) / this.#glide, 0), 1);
    let moved = false;
    for (const object of this.all.values()) {
      const { from, to } = object;
      const x = from.x + (to.x - from.x) * share;
      const y = from.y + (to.y - from.y) * share;
      moved ||= x !== object.x || y !== object.y;
      object.x = x;
      object.y = y;
    }
    return moved;
  }

  /**
   * What is under a pixel, or nearly. The floor that is shown comes before others.
   * @param {View} view
   * @param {number} left
   * @param {number} top
   */
  pick(view, left, top) {
    const point = view.pointAt(left, top);
    let [best, least] = [/** @type {ShownObject | null} */ (null), 10 / view.scale];
    for (const object of this.all.values()) {
      const size = object.outline.length > 0 ? Math.max(object.radius, 1) : object.radius;
      const away = gap(object, point) - size + (object.level === view.level ? 0 : 5 / view.scale);
      if (away < least) [best, least] = [object, away];
    }
    return best;
  }
}

/**
 * @param {ShownObject["trail"]} trail
 * @param {Point} point
 * @param {number} time
 */
function lengthened(trail, point, time) {
  while (trail.length > 0 && trail[0].time < time - TRAIL_TIME) trail.shift();
  const last = trail.at(-1);
  if (!last || gap(last, point) > TRAIL_STEP) trail.push({ x: point.x, y: point.y, time });
  return trail;
}
