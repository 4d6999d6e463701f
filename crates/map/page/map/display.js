// The map itself: its three layers, when each is drawn, and the controls that lie over them.

import { DrawingCache } from "./drawings.js";
import { ShownObjects } from "./objects.js";
import { byId, counted, element, setText } from "./dom.js";
import { drawGround } from "./ground.js";
import { drawLive, drawTrails, isInView } from "./live.js";
import { BLOCK, View, blockName, blockOf, coordinatesOf, cornerOf, pointOf } from "./view.js";

/** @import { Scope, MapPosition } from "./api.js" */
/** @import { Marks } from "./live.js" */

/** Milliseconds between drawings of the slow layers. Meanwhile the browser slides and scales them. */
const SLOW_PERIOD = 150;

class Layer {
  #canvas;
  #state = "";
  #time = -Infinity;
  /** The view in which it was last drawn. */
  #drawn = new View();

  /** @param {string} id */
  constructor(id) {
    this.#canvas = byId(id, HTMLCanvasElement);
  }

  /**
   * Draws it afresh if `state` has changed, and it is at least `period` milliseconds old.
   * @param {View} view
   * @param {string} state
   * @param {number} period
   * @param {(context: CanvasRenderingContext2D) => void} draw
   */
  refresh(view, state, period, draw) {
    const context = this.#canvas.getContext("2d");
    if (state === this.#state || !context) return;
    if (performance.now() - this.#time >= period) {
      const [width, height] = [view.width, view.height].map((side) =>
        Math.round(side * devicePixelRatio),
      );
      if (this.#canvas.width !== width || this.#canvas.height !== height)
        Object.assign(this.#canvas, { width, height });
      context.reset();
      context.scale(devicePixelRatio, devicePixelRatio);
      draw(context);
      Object.assign(this.#drawn, view);
      [this.#state, this.#time] = [state, performance.now()];
    }
    const corner = this.#drawn.pointAt(0, 0);
    const slid = `translate(${view.left(corner.x)}px, ${view.top(corner.y)}px) scale(${view.scale / this.#drawn.scale})`;
    this.#canvas.style.transform = view.key === this.#drawn.key ? "" : slid;
  }
}

export class MapDisplay {
  view = new View();
  objects = new ShownObjects();
  /** @type {Marks} */
  marks = { selected: null, pin: null, violations: [] };
  /** Whether the view keeps to the selected object. */
  follow = byId("follow", HTMLInputElement);
  #ground = new Layer("ground");
  #trails = new Layer("trails");
  #live = new Layer("live");
  #moves = 0;

  /** @param {Scope} scope */
  constructor(scope) {
    this.drawings = new DrawingCache(scope);
    const map = byId("map", HTMLElement);
    const measure = () =>
      Object.assign(this.view, { width: map.clientWidth, height: map.clientHeight });
    measure();
    new ResizeObserver(measure).observe(map);
    byId("zoom-in", HTMLElement).onclick = () => this.view.zoom(1.5);
    byId("zoom-out", HTMLElement).onclick = () => this.view.zoom(1 / 1.5);
    this.#frame(performance.now());
  }

  /** @param {number} now */
  #frame(now) {
    requestAnimationFrame((next) => this.#frame(next));
    const { view, drawings, objects, marks } = this;
    if (objects.advance(now)) this.#moves++;
    const followed = this.follow.checked && objects.all.get(marks.selected?.id ?? "");
    if (followed) Object.assign(view, { x: followed.x, y: followed.y, level: followed.level });
    const seen = `${view.key} ${devicePixelRatio}`;
    this.#ground.refresh(view, `${seen} ${drawings.version}`, SLOW_PERIOD, (context) => {
      drawGround(context, view, drawings);
      this.#showFloors();
      this.#showScale();
    });
    this.#trails.refresh(view, `${seen} ${objects.version}`, SLOW_PERIOD, (context) => {
      drawTrails(context, view, objects);
      this.#showCounts();
    });
    this.#live.refresh(view, `${seen} ${objects.version} ${this.#moves}`, 0, (context) =>
      drawLive(context, view, drawings, objects, marks),
    );
  }

  /**
   * Puts a spot in the middle, on its own floor.
   * @param {MapPosition} spot
   * @param {number} scale The least pixels to the metre.
   */
  async goTo(spot, scale) {
    await this.drawings.load(blockOf(spot[0]));
    Object.assign(this.view, pointOf(spot), this.drawings.locate(spot));
    this.view.zoom(Math.max(scale / this.view.scale, 1));
  }

  /**
   * Shows all of a spot's dungeon, or else about a landblock around it.
   * @param {MapPosition} spot
   */
  async showOverview(spot) {
    await this.goTo(spot, 0);
    const { view } = this;
    let [width, height] = [0.75 * BLOCK, 0.75 * BLOCK];
    if (view.dungeon === null) {
      view.level = 0;
    } else {
      const plans = this.drawings.get(view.dungeon)?.rooms.filter((plan) => plan.dungeon) ?? [];
      const corners = plans.flatMap((plan) => plan.floors).flatMap((polygon) => polygon.corners);
      const [[west, east], [south, north]] = [0, 1].map((axis) =>
        span(
          corners.filter((_, index) => index % 2 === axis),
          spot[1 + axis],
        ),
      );
      const corner = cornerOf(view.dungeon);
      Object.assign(view, { x: corner.x + (west + east) / 2, y: corner.y + (south + north) / 2 });
      [width, height] = [1.2 * (east - west) + 10, 1.2 * (north - south) + 10];
    }
    view.zoom(Math.min(view.width / width, view.height / height) / view.scale);
  }

  /**
   * Tells the landblock and the coordinates under a pixel.
   * @param {number} left
   * @param {number} top
   */
  point(left, top) {
    const { x, y } = this.view.pointAt(left, top);
    const block =
      this.view.dungeon ?? ((Math.floor(x / BLOCK) & 0xff) << 8) | (Math.floor(y / BLOCK) & 0xff);
    const corner = cornerOf(block);
    const outdoors = this.view.dungeon === null ? ` ${coordinatesOf({ x, y })}` : "";
    setText(
      byId("pointer", HTMLElement),
      `${blockName(block)} [${(x - corner.x).toFixed(1)} ${(y - corner.y).toFixed(1)}]${outdoors}`,
    );
  }

  #showFloors() {
    const [group, floors] = [byId("floors", HTMLElement), this.drawings.floorsIn(this.view)];
    const state = JSON.stringify([floors, this.view.level]);
    if (group.dataset.state === state) return;
    const buttons = floors.map(([level, name]) => {
      const button = element("button", name);
      button.ariaPressed = `${level === this.view.level}`;
      button.onclick = () => {
        this.view.level = level;
        this.follow.checked = false;
      };
      return button;
    });
    const hadFocus = group.matches(":focus-within");
    group.replaceChildren(...buttons);
    if (hadFocus) buttons.find((button) => button.ariaPressed === "true")?.focus();
    group.hidden = floors.length < 2;
    group.dataset.state = state;
  }

  #showScale() {
    const metres =
      [1, 2, 5, 10, 20, 50, 100, 200].find((metres) => metres * this.view.scale >= 50) ?? 500;
    const bar = byId("scale", HTMLElement);
    bar.style.width = `${metres * this.view.scale}px`;
    setText(bar, `${metres} m`);
  }

  #showCounts() {
    const { view } = this;
    const kinds = [...this.objects.all.values()]
      .filter((object) => isInView(view, object))
      .map((object) => object.kind);
    const count = (/** @type {RegExp} */ pattern) =>
      kinds.filter((kind) => pattern.test(kind)).length;
    const [movers, doors] = [count(/player|creature|missile/), count(/door/)];
    const others = kinds.length - movers - doors;
    const parts = [
      counted(movers, "mover"),
      counted(doors, "door"),
      ...(others > 0 ? [counted(others, "other object")] : []),
    ];
    const place =
      view.dungeon === null
        ? `Around ${blockName(view.blocks()[0])} (${coordinatesOf(view)})`
        : `Dungeon ${blockName(view.dungeon)}`;
    setText(byId("census", HTMLElement), `${place}: ${parts.join(", ")}`);
  }
}

/**
 * The least and the greatest.
 * @param {number[]} numbers
 * @param {number} first
 */
function span(numbers, first) {
  return numbers.reduce(
    ([low, high], next) => [Math.min(low, next), Math.max(high, next)],
    [first, first],
  );
}
