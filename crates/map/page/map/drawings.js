// The landblocks' fixed geometry, fetched as it comes into view.

import { ask } from "./api.js";
import { blockOf } from "./view.js";

/** @import { LandblockDrawing, FloorPlan, Scope, MapPosition } from "./api.js" */
/** @import { View } from "./view.js" */

/** Landblocks kept: several screens' worth at the furthest zoom. */
const MOST_KEPT = 400;
/** Landblocks asked for at once, which leaves the browser connections for the movers. */
const AT_ONCE = 3;
/** The lowest cell number that names a room. */
const FIRST_ROOM = 0x100;

export class DrawingCache {
  /** Goes up whenever a landblock arrives. */
  version = 0;
  /** @type {Map<number, {drawing: LandblockDrawing, rooms: Map<number, FloorPlan[]>}>} */
  #loaded = new Map();
  /** @type {Map<number, Promise<void>>} */
  #loading = new Map();
  #scope;

  /** @param {Scope} scope */
  constructor(scope) {
    this.#scope = scope;
  }

  /** @param {number} block */
  get(block) {
    return this.#loaded.get(block)?.drawing;
  }

  /** After a restart the server may have other data. */
  clear() {
    this.#loaded.clear();
    this.version++;
  }

  /**
   * Fetches what a view lacks, for as long as it lacks any.
   * @param {View} view
   */
  async cover(view) {
    for (;;) {
      const missing = view.blocks().filter((block) => !this.#loaded.has(block));
      if (missing.length === 0) return;
      await Promise.all(missing.slice(0, AT_ONCE).map((block) => this.load(block)));
    }
  }

  /** @param {number} block */
  async load(block) {
    if (!this.#loaded.has(block) && !this.#loading.has(block)) {
      this.#loading.set(
        block,
        this.#fetch(block).finally(() => this.#loading.delete(block)),
      );
    }
    await this.#loading.get(block);
  }

  /** @param {number} block */
  async #fetch(block) {
    const drawing = await ask("landblock", { ...this.#scope, x: block >> 8, y: block & 0xff });
    /** @type {Map<number, FloorPlan[]>} */
    const rooms = new Map();
    for (const plan of drawing.rooms) rooms.set(plan.room, [...(rooms.get(plan.room) ?? []), plan]);
    const [oldest] = this.#loaded.keys();
    if (this.#loaded.size >= MOST_KEPT && oldest !== undefined) this.#loaded.delete(oldest);
    this.#loaded.set(block, { drawing, rooms });
    this.version++;
  }

  /**
   * A room's plans, from its lowest floor up. A land cell has none.
   * @param {number} cell
   */
  plansOf(cell) {
    return (isRoom(cell) && this.#loaded.get(blockOf(cell))?.rooms.get(cell & 0xffff)) || [];
  }

  /**
   * The floor that a spot is on, and the dungeon that it is in.
   * @param {MapPosition} spot
   * @returns {{level: number, dungeon: number | null}}
   */
  locate([cell, , , z]) {
    const plans = this.plansOf(cell);
    const plan = plans.findLast((plan) => plan.from <= z) ?? plans[0];
    return { level: plan?.level ?? 0, dungeon: plan?.dungeon ? blockOf(cell) : null };
  }

  /**
   * The floors that a view could show, from the top down, each with its name.
   * @param {View} view
   * @returns {[number, string][]}
   */
  floorsIn(view) {
    const inDungeon = view.dungeon !== null;
    const floors = new Map(
      inDungeon ? [] : [0, view.level].map((level) => [level, floorName(level)]),
    );
    for (const plan of view.blocks().flatMap((block) => this.get(block)?.rooms ?? [])) {
      if (plan.dungeon !== inDungeon) continue;
      floors.set(plan.level, inDungeon ? `${Math.round(plan.height)} m` : floorName(plan.level));
    }
    return [...floors].sort(([a], [b]) => b - a);
  }
}

/** @param {number} cell */
export const isRoom = (cell) => (cell & 0xffff) >= FIRST_ROOM;

/** @param {number} level */
function floorName(level) {
  if (level === 0) return "Ground";
  return level > 0 ? `Up ${level}` : `Down ${-level}`;
}
