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
 * @typedef {{id: string, title: string, name: string | null, is_player: boolean, at: MapPosition, facts: [string, string][], cells: number[]}} Description
 * @typedef {{landblock: string, objects: number, is_dungeon: boolean, coordinates: string | null, at: MapPosition}} OccupiedLandblock
 * @typedef {{id: string, time: number, instance: string, player: string | null, name: string | null, check: string, reason: string, at: MapPosition | null}} Violation
 * @typedef {{world: string, instance: string}} Scope
 * @typedef {{name: string, instances: string[], players: number, is_recorded: boolean}} ListedWorld
 * @typedef {{why_not_judging: string | null, enforced: string[], record_problem: string | null, may_review: boolean}} Status
 * @typedef {{text: string, svg: string, capture: string}} Explained
 */

/**
 * The record's messages, which record.proto explains.
 * @typedef {{loc: string, coordinates: string}} Spot
 * @typedef {{id: string, name: string, account: string, score: number, incidents: number, last_seen: number}} Player
 * @typedef {{id: number, check: string, at: Spot, obstacle: string, players: number, incidents: number, marked: boolean, last_failure: number}} Place
 * @typedef {{seconds: number, cell: number, x: number, y: number, z: number, verdict: string}} PathPoint
 * @typedef {{label: string, players: number, wrongly: number}} PulledBack
 * @typedef {{judged: number, unjudged: {check: string, reports: number}[], players: PulledBack, by_check: PulledBack[], by_landblock: PulledBack[], open_incidents: number, advice: string, is_safe: boolean}} Readiness
 * @typedef {{id: number, player: string, name: string, instance: string, began: number, ended: number, check: string, checks: string[], reason: string, at: Spot, obstacle: string, shut_seconds: number | null, rejects: number, suspects: number, corrections: number, excused: boolean, review: string, note: string, reviewer: string, pinned: boolean, points: number}} Incident
 */

/**
 * @typedef {object} MapRoutes
 * @property {ListedWorld[]} worlds
 * @property {Status} status
 * @property {LandblockDrawing} landblock
 * @property {OccupiedLandblock[]} places
 * @property {ObjectRow[]} objects
 * @property {Description} object
 * @property {{at: MapPosition | null, id: string | null, instance: string | null, players: string[]}} search
 * @property {Violation[]} violations
 * @property {Explained} violation
 */

/**
 * @typedef {MapRoutes & {
 *   "record/players": {players: Player[], score_rule: string},
 *   "record/places": {places: Place[]},
 *   "record/incidents": {incidents: Incident[], checks: string[]},
 *   "record/incident": {incident: Incident, path: PathPoint[]},
 *   "record/evidence": Explained,
 *   "record/readiness": Readiness,
 *   "record/review": {incident: Incident},
 * }} Routes
 */

/** Milliseconds after which a silent server counts as gone. */
const TIMEOUT = 15_000;
const TOKEN_KEY = "footfall-token";

/** The server answered, and said no. */
export class Refusal extends Error {}

/** @type {Promise<void> | null} */
let signingIn = null;

byId("change-token", HTMLElement).onclick = () => {
  sessionStorage.removeItem(TOKEN_KEY);
  location.reload();
};

/**
 * @template {keyof Routes} R
 * @param {R} route
 * @param {Record<string, string | number>} parameters
 * @param {{change?: object, timeout?: number}} options A `change` is posted.
 * @returns {Promise<Routes[R]>}
 */
export async function ask(route, parameters, { change, timeout = TIMEOUT } = {}) {
  const query = new URLSearchParams(
    Object.entries(parameters).map(([key, value]) => [key, `${value}`]),
  );
  for (;;) {
    await signingIn;
    const token = sessionStorage.getItem(TOKEN_KEY);
    byId("change-token", HTMLElement).hidden = token === null;
    const response = await fetch(`../map/api/${route}?${query}`, {
      method: change ? "POST" : "GET",
      body: JSON.stringify(change),
      headers: {
        ...(change && { "Content-Type": "application/json" }),
        ...(token !== null && { Authorization: `Bearer ${token}` }),
      },
      signal: AbortSignal.timeout(timeout),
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

/**
 * The world to open on: of those that have a record, or else of all, the one with the most players.
 * @param {ListedWorld[]} worlds
 */
export function likeliestWorld(worlds) {
  /** @param {ListedWorld} it */
  const weight = (it) =>
    (it.is_recorded ? 1e6 : 0) + 2 * it.players + Number(it.name === "default");
  return worlds.toSorted((a, b) => weight(b) - weight(a))[0]?.name ?? "default";
}

/** @param {unknown} error */
export function reasonOf(error) {
  return error instanceof Refusal ? error.message : "the server cannot be reached";
}
