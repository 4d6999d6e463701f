// Shows the page that the address names. A page changes only when it is asked to, so no row moves
// under the pointer.

import { ask, likeliestWorld, reasonOf } from "../map/api.js";
import { byId, setOptions, setText } from "../map/dom.js";
import { watchStatus } from "../map/status.js";
import { addressOf, current, link, mapLink, scope } from "./address.js";
import { incidentPage } from "./incident.js";
import { incidentsPage, placePage, placesPage, playerPage, playersPage } from "./lists.js";
import { overviewPage } from "./overview.js";
import { styled } from "./parts.js";

/** Milliseconds between two looks for a new incident. */
const PERIOD = 3000;
/** @type {Map<string, [title: string, make: () => Promise<Node[]>]>} */
const TABS = new Map([
  ["", ["Overview", overviewPage]],
  ["players", ["Players", playersPage]],
  ["places", ["Places", placesPage]],
  ["incidents", ["Incidents", incidentsPage]],
]);

const view = byId("view", HTMLElement);
const worldList = byId("world", HTMLSelectElement);
const query = byId("query", HTMLInputElement);
const refresh = byId("refresh", HTMLElement);
/** Goes up with each page that is asked for, so that a slow answer cannot replace a later one. */
let asked = 0;
/** The id of the newest incident when the page was made: 0 if there was none, or if the page failed. */
let newestShown = 0;

async function newestIncident() {
  return (await ask("record/incidents", { ...scope, limit: 1 })).incidents[0]?.id ?? 0;
}

async function chooseWorld() {
  const worlds = await ask("worlds", {});
  scope.world = current().world ?? likeliestWorld(worlds);
  const names = new Set([...worlds.map((world) => world.name), scope.world]);
  setOptions(
    worldList,
    [...names].map((name) => [name, name]),
    scope.world,
  );
  const { page = "", incident, player, place } = current();
  const shown = incident ? "incidents" : player ? "players" : place ? "places" : page;
  const tabs = [...TABS].map(([page, [title]]) =>
    Object.assign(link({ page }, title), { ariaCurrent: page === shown ? "page" : null }),
  );
  byId("tabs", HTMLElement).replaceChildren(...tabs, mapLink({}, "Map"));
}

/**
 * Goes on to the player or the place that a text means.
 * @param {string} text
 */
async function find(text) {
  try {
    const { players } = await ask("search", { ...scope, text });
    if (players.length === 0) location.replace(`../map/${addressOf({ find: text })}`);
    else if (players.length === 1) location.replace(addressOf({ player: players[0] }));
    else location.replace(addressOf({ page: "players", search: text }));
    return [];
  } catch (error) {
    return [styled("p", "problem", `“${text}” was not found: ${reasonOf(error)}.`)];
  }
}

function makePage() {
  const { page = "", incident, player, place, find: text } = current();
  if (text?.match(/^#\d+$/)) return incidentPage(text.slice(1));
  if (text) return find(text);
  if (incident) return incidentPage(incident);
  if (player) return playerPage(player);
  return place ? placePage(place) : (TABS.get(page)?.[1] ?? overviewPage)();
}

async function show() {
  const mine = ++asked;
  let [newest, content] = [0, /** @type {Node[]} */ ([])];
  try {
    await chooseWorld();
    [newest, content] = await Promise.all([newestIncident(), makePage()]);
  } catch (error) {
    content = [styled("p", "problem", `This page cannot be shown: ${reasonOf(error)}.`)];
  }
  if (mine !== asked) return;
  const focused = document.activeElement;
  for (const file of view.querySelectorAll("a")) URL.revokeObjectURL(file.href);
  view.replaceChildren(...content);
  newestShown = newest;
  offerRefresh(false);
  // The keyboard goes on from the same filter, or else from the top of the new page.
  if (focused && !focused.isConnected)
    (document.getElementById(focused.id) ?? view).focus({ preventScroll: true });
}

/** @param {boolean} hasNews */
function offerRefresh(hasNews) {
  setText(refresh, hasNews ? "Show new incidents" : "Refresh");
  refresh.classList.toggle("news", hasNews);
}

async function lookForNews() {
  const newest = await (scope.world ? newestIncident() : chooseWorld().then(() => -1));
  // A page that shows no incident has no row to keep still.
  if (newest !== newestShown && newestShown === 0) await show();
  else offerRefresh(newest !== newestShown);
}

addEventListener("hashchange", () => show().then(() => scrollTo(0, 0)));
refresh.onclick = show;
worldList.onchange = () => location.assign(addressOf({ world: worldList.value }));
byId("search", HTMLFormElement).onsubmit = (event) => {
  event.preventDefault();
  if (query.value.trim()) location.assign(addressOf({ find: query.value.trim() }));
};

void watchStatus(scope, () => {});
await show();
for (;;) {
  await new Promise((resolve) => setTimeout(() => requestAnimationFrame(resolve), PERIOD));
  // The status says what is wrong.
  await lookForNews().catch(() => {});
}
