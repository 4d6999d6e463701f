// Ties the map to the server: the pickers, the search, and the loops that keep it all fresh.

import { addressOf, viewIn } from "./address.js";
import { Refusal, ask, likeliestWorld, reasonOf } from "./api.js";
import { Details } from "./details.js";
import { byId, counted, setOptions, showText } from "./dom.js";
import { MapDisplay } from "./display.js";
import { watchStatus } from "./status.js";
import { bindGestures } from "./view.js";
import { explainViolation, listViolations } from "./violations.js";

/** @import { OccupiedLandblock, Scope, Violation } from "./api.js" */

/** Milliseconds between requests for the objects, and for the lists. */
const FAST = 200;
const SLOW = 1500;
/** Pixels to the metre at which something that was looked for is shown. */
const CLOSE_UP = 18;
/** Violations younger than this many seconds are marked on the map. */
const MARKED_FOR = 300;
/** The most landblocks offered. Any other can be searched for. */
const MOST_PLACES = 200;

let linked = new URLSearchParams(location.hash.slice(1));
/** @type {Scope} */
const scope = { world: linked.get("world") ?? "", instance: linked.get("instance") ?? "0" };
const display = new MapDisplay(scope);
const details = new Details(scope, display);
const [worldList, instanceList, placeList] = ["world", "instance", "place"].map((id) =>
  byId(id, HTMLSelectElement),
);
const query = byId("query", HTMLInputElement);
const surface = byId("live", HTMLElement);

/** @type {OccupiedLandblock[] | null} */
let places = null;
/** Whether the view has yet to be taken to where the objects are. */
let needsFirstView = !linked.has("find") && !viewIn(linked);
/** The address as it was last read or written. Any other has been pasted. */
let address = location.hash;
/**
 * What each loop last failed with.
 * @type {Map<() => Promise<void>, unknown>}
 */
const failures = new Map();
let [isSilent, wasDown] = [false, false];

async function refreshObjects() {
  const asked = { ...scope };
  const rows = await ask("objects", { ...asked, ...display.view.window() });
  if (isCurrent(asked)) display.objects.update(rows, display.view, display.drawings);
  await details.refresh();
}

async function refreshWorlds() {
  const worlds = await ask("worlds", {});
  const names = worlds.map((world) => world.name);
  scope.world ||= likeliestWorld(worlds);
  const instances = worlds.find((world) => world.name === scope.world)?.instances ?? [];
  if (
    needsFirstView &&
    !linked.has("instance") &&
    instances.length > 0 &&
    !instances.includes(scope.instance)
  ) {
    scope.instance = instances[0];
  }
  /** @type {(values: string[], chosen: string) => [string, string][]} */
  const options = (values, chosen) =>
    [...new Set([...values, chosen])].map((value) => [value, value]);
  setOptions(worldList, options(names, scope.world), scope.world);
  setOptions(instanceList, options(instances, scope.instance), scope.instance);
}

async function refreshLists() {
  await refreshWorlds();
  const asked = { ...scope };
  const [busiest, violations] = await Promise.all([ask("places", asked), ask("violations", asked)]);
  if (!isCurrent(asked)) return;
  places = busiest.slice(0, MOST_PLACES);
  if (document.activeElement !== placeList) listPlaces(places, busiest.length);
  listViolations(scope, violations, openViolation);
  const recent = violations.filter(
    (it) => it.instance === scope.instance && it.time > Date.now() / 1000 - MARKED_FOR,
  );
  display.marks.violations = recent.flatMap((it) => (it.at ? [it.at] : []));
  if (needsFirstView && places.length > 0) {
    needsFirstView = false;
    await display.showOverview(places[0].at);
  }
}

/**
 * @param {OccupiedLandblock[]} offered
 * @param {number} total
 */
function listPlaces(offered, total) {
  /** @type {[string, string][]} */
  const options = offered.map((it) => [
    it.landblock,
    `${it.landblock.slice(0, 6)}, ${it.is_dungeon ? "dungeon" : (it.coordinates ?? "indoors")}: ${counted(it.objects, "object")}`,
  ]);
  setOptions(placeList, [["", `${counted(total, "landblock")} with objects`], ...options], "");
}

/** @param {Scope} asked */
function isCurrent(asked) {
  return asked.world === scope.world && asked.instance === scope.instance;
}

/** @param {Partial<Scope>} change */
function changeScope(change) {
  if (isCurrent({ ...scope, ...change })) return;
  Object.assign(scope, change);
  places = null;
  display.objects.clear();
  display.marks.violations = [];
  details.select(null);
}

/** @param {Violation} violation */
function openViolation(violation) {
  changeScope({ instance: violation.instance });
  details.select(violation.player);
  needsFirstView = false;
  if (violation.at) display.goTo(violation.at, CLOSE_UP).catch(showSearchError);
  void explainViolation(scope, violation);
}

async function search() {
  showText(byId("search-error", HTMLElement), "");
  const text = query.value.trim();
  if (text === "") return;
  const found = await ask("search", { ...scope, text });
  if (!found.at) {
    // A player who is not online has only a history.
    return location.assign(
      `../console/#${new URLSearchParams({ world: scope.world, find: text })}`,
    );
  }
  changeScope({ instance: found.instance ?? scope.instance });
  needsFirstView = false;
  display.marks.pin = found.id === null ? found.at : null;
  details.select(found.id);
  await display.goTo(found.at, CLOSE_UP);
  display.follow.checked = found.id !== null;
}

/** Shows what the address says. */
async function followLink() {
  address = location.hash;
  linked = new URLSearchParams(address.slice(1));
  const view = viewIn(linked);
  changeScope({
    world: linked.get("world") ?? scope.world,
    instance: linked.get("instance") ?? "0",
  });
  needsFirstView = !view && !linked.has("find");
  if (view) Object.assign(display.view, view).zoom(1);
  details.select(linked.get("id"));
  query.value = linked.get("find") ?? "";
  await attempt(refreshLists);
  await search().catch(showSearchError);
}

/** Keeps the address, and the link to the console, true to the view. */
function writeAddress() {
  byId("console", HTMLAnchorElement).hash = `${new URLSearchParams({ world: scope.world })}`;
  if (location.hash !== address || needsFirstView) return;
  history.replaceState(null, "", addressOf(scope, display.view, display.marks.selected?.id));
  address = location.hash;
}

/** @param {unknown} error */
function showSearchError(error) {
  showText(
    byId("search-error", HTMLElement),
    `“${query.value.trim()}” was not found: ${reasonOf(error)}.`,
  );
}

function showStatus() {
  const errors = [...failures.values()];
  const isDown = isSilent || errors.some((error) => !(error instanceof Refusal));
  // After a restart the server may have other data.
  if (wasDown && !isDown) display.drawings.clear();
  wasDown = isDown;
  byId("map", HTMLElement).classList.toggle("stale", isDown || errors.length > 0);
  let notice = "";
  if (isDown) notice = "The server cannot be reached. This is what it last showed; trying again…";
  else if (errors.length > 0) notice = `Nothing can be shown: ${reasonOf(errors[0])}.`;
  else if (places?.length === 0)
    notice =
      "Nothing is registered in this instance yet. Objects will appear as a game server or a load test adds them.";
  showText(byId("notice", HTMLElement), notice);
}

/**
 * @param {() => Promise<void>} task
 */
async function attempt(task) {
  try {
    await task();
    failures.delete(task);
  } catch (error) {
    failures.set(task, error);
  }
  showStatus();
}

/**
 * Runs a task for ever, while the page can be seen.
 * @param {() => Promise<void>} task
 * @param {number} period Milliseconds.
 */
async function repeat(task, period) {
  for (;;) {
    const pause = new Promise((resolve) => setTimeout(resolve, failures.has(task) ? SLOW : period));
    await attempt(task);
    await pause;
    await new Promise(requestAnimationFrame);
  }
}

/** @param {Partial<Scope>} change */
function pick(change) {
  changeScope(change);
  needsFirstView = true;
  void attempt(refreshLists);
}

worldList.onchange = () => pick({ world: worldList.value, instance: "0" });
instanceList.onchange = () => pick({ instance: instanceList.value });
placeList.onchange = () => {
  const place = places?.find((it) => it.landblock === placeList.value);
  display.follow.checked = false;
  placeList.value = "";
  placeList.blur();
  if (place) display.showOverview(place.at).catch(showSearchError);
};
byId("search", HTMLFormElement).onsubmit = (event) => {
  event.preventDefault();
  search().catch(showSearchError);
};
bindGestures(display.view, surface, {
  click: (left, top) => details.select(display.objects.pick(display.view, left, top)?.id ?? null),
  hover(left, top) {
    display.point(left, top);
    surface.classList.toggle("over", display.objects.pick(display.view, left, top) !== null);
  },
  drag: () => (display.follow.checked = false),
});

addEventListener("hashchange", followLink);
void watchStatus(scope, (status) => {
  isSilent = status === null;
  showStatus();
});
await followLink();
setInterval(writeAddress, 500);
void repeat(refreshLists, SLOW);
void repeat(refreshObjects, FAST);
void repeat(() => display.drawings.cover(display.view), FAST);
