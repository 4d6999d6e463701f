// The server's routes, what they answer, and the token that they may want.

import { byId, setText } from "./dom.js";

/**
 * @typedef {[cell: number, x: number, y: number, z: number]} MapPosition
 * @typedef {{corners: number[], light: number, steep: boolean}} ShadedPolygon
 * @typedef {{tops: ShadedPolygon[], discs: [x: number, y: number, radius: number][]}} TopView
 * @typedef {{triangles: ShadedPolygon[], vertices: string}} TerrainDrawing
 * @typedef {object} FloorPlan The part of one room that is on one floor.
 * @property {number} room
 * @property {number} wing
 * @property {boolean} dungeon
 * @property {number} level
 * @property {number} height
 * @property {number} from
 * @property {ShadedPolygon[]} floors
 * @property {number[][]} walls
 * @property {TopView} furniture
 */

/**
 * @typedef {{terrain: TerrainDrawing | null, roofs: TopView, scenery: TopView, rooms: FloorPlan[], holes: string[]}} LandblockDrawing
 * @typedef {[id: string, kind: string, at: MapPosition, heading: number, radius: number, outline: number[]]} ObjectRow
 * @typedef {{id: string, title: string, at: MapPosition, facts: [string, string][], cells: number[]}} Description
 * @typedef {{landblock: string, objects: number, at: MapPosition}} OccupiedLandblock
 * @typedef {{id: string, time: number, instance: string, player: string | null, check: string, reason: string, at: MapPosition | null}} Violation
 * @typedef {{world: string, instance: string}} Scope
 */

/**
 * @typedef {object} Routes
 * @property {{name: string, instances: string[]}[]} worlds
 * @property {LandblockDrawing} landblock
 * @property {OccupiedLandblock[]} places
 * @property {ObjectRow[]} objects
 * @property {Description} object
 * @property {{at: MapPosition, id: string | null, instance: string | null}} search
 * @property {Violation[]} violations
 * @property {{text: string, svg: string, capture: string}} violation
 */

/** Milliseconds after which a silent server counts as gone. */
const TIMEOUT = 15_000;
const TOKEN_KEY = "footfall-token";

/** The server answered, and said no. */
export class Refusal extends Error {}

/** @type {Promise<void> | null} */
let signingIn = null;

/**
 * @template {keyof Routes} R
 * @param {R} route
 * @param {Record<string, string | number>} parameters
 * @returns {Promise<Routes[R]>}
 */
export async function ask(route, parameters) {
  const query = new URLSearchParams(
    Object.entries(parameters).map(([key, value]) => [key, `${value}`]),
  );
  for (;;) {
    await signingIn;
    const token = sessionStorage.getItem(TOKEN_KEY);
    const response = await fetch(`api/${route}?${query}`, {
      headers: token === null ? {} : { Authorization: `Bearer ${token}` },
      signal: AbortSignal.timeout(TIMEOUT),
    });
    if (response.ok) return response.json();
    if (response.status !== 401) {
      // A proxy answers 502 to 504 for a server that is gone.
      const Failure = response.status > 501 ? Error : Refusal;
      throw new Failure((await response.text()) || response.statusText);
    }
    if (token === sessionStorage.getItem(TOKEN_KEY)) signingIn ??= askForToken(token !== null);
  }
}

/**
 * @param {boolean} wasRefused
 * @returns {Promise<void>}
 */
function askForToken(wasRefused) {
  const dialog = byId("sign-in", HTMLDialogElement);
  const input = byId("token", HTMLInputElement);
  const prompt = wasRefused ? "That token was refused. Token:" : "This server needs a token:";
  setText(byId("token-prompt", HTMLElement), prompt);
  input.value = "";
  // Nothing else can be shown without one.
  dialog.onclose = () => dialog.showModal();
  dialog.showModal();
  return new Promise((resolve) => {
    byId("token-form", HTMLFormElement).onsubmit = (event) => {
      event.preventDefault();
      // A header holds only ASCII, and pasting can add spaces.
      sessionStorage.setItem(TOKEN_KEY, input.value.replace(/[^!-~]/g, ""));
      dialog.onclose = null;
      dialog.close();
      signingIn = null;
      resolve();
    };
  });
}

/** @param {unknown} error */
export function reasonOf(error) {
  return error instanceof Refusal ? error.message : "the server cannot be reached";
}
