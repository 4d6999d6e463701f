// The server's routes, what they answer, and the token that they may want.

import { byId, setText } from "./dom.js";

/**
 * @typedef {[cell: number, x: number, y: number, z: number]} Spot
 * @typedef {{corners: number[], light: number, steep: boolean}} Patch
 * @typedef {{tops: Patch[], discs: [x: number, y: number, radius: number][]}} Things
 * @typedef {{triangles: Patch[], vertices: string}} Terrain
 * @typedef {object} Plan The part of one room that is on one floor.
 * @property {number} room
 * @property {number} wing
 * @property {boolean} dungeon
 * @property {number} level
 * @property {number} height
 * @property {number} from
 * @property {Patch[]} floors
 * @property {number[][]} walls
 * @property {Things} furniture
 */

/**
 * @typedef {{terrain: Terrain | null, roofs: Things, scenery: Things, rooms: Plan[], holes: string[]}} Chart
 * @typedef {[id: string, kind: string, at: Spot, heading: number, radius: number, outline: number[]]} Row
 * @typedef {{id: string, title: string, at: Spot, facts: [string, string][], cells: number[]}} Description
 * @typedef {{landblock: string, objects: number, at: Spot}} Place
 * @typedef {{id: string, time: number, instance: string, player: string | null, check: string, reason: string, at: Spot | null}} Violation
 * @typedef {{world: string, instance: string}} Scope
 */

/**
 * @typedef {object} Routes
 * @property {{name: string, instances: string[]}[]} worlds
 * @property {Chart} landblock
 * @property {Place[]} places
 * @property {Row[]} objects
 * @property {Description} object
 * @property {{at: Spot, id: string | null, instance: string | null}} search
 * @property {Violation[]} violations
 * @property {{text: string, svg: string, capture: string}} violation
 */

/** Milliseconds after which a silent server counts as gone. */
const PATIENCE = 15_000;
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
      signal: AbortSignal.timeout(PATIENCE),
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
