// The lists of players, places and incidents, and the pages of one player and one place.

import { Refusal, ask } from "../map/api.js";
import { current, link, mapLink, scope } from "./address.js";
import { date, facts, filter, hint, section, sentence, styled, table } from "./parts.js";

/** @import { Incident, Place, Player, Spot } from "../map/api.js" */
/** @import { Parameters } from "./address.js" */

const PAGE = 50;
const PLACE_RULE =
  "A place where several unrelated players fail alike is marked as a likely fault of the data or " +
  "the mirror. Incidents there count against nobody. If those players were cheating, as at a " +
  "locked door, confirm their incidents.";

/** @param {Spot} at */
export const whereabouts = (at) => at.coordinates || `indoors, ${at.loc.split(" ")[0]}`;

/** @param {Place} place */
const nameOf = ({ obstacle, check }) => obstacle || `${check} check`;

/** @param {Incident} incident */
export function standing({ review, excused, rejects }) {
  const word = review || (excused ? "excused" : rejects > 0 ? "open" : "suspect");
  return styled("span", `tag ${word}`, word);
}

/** @param {Player[]} players */
export function playerTable(players) {
  const rows = players.map((it) => [
    link({ player: it.id }, it.name || it.id),
    it.account,
    styled("b", it.score >= 5 ? "score high" : "score", it.score.toFixed(1)),
    `${it.incidents}`,
    date(it.last_seen),
  ]);
  return table(["Player", "Account", "Score", "Incidents", "Last seen"], rows, "Nobody is listed.");
}

/** @param {Place[]} places */
export function placeTable(places) {
  const rows = places.map((it) => [
    link({ place: it.id }, nameOf(it)),
    whereabouts(it.at),
    `${it.players}`,
    `${it.incidents}`,
    it.marked ? styled("span", "tag excused", "likely fault") : "",
  ]);
  return table(["Place", "Where", "Players", "Incidents", "Mark"], rows, "No place is listed.");
}

/** @param {Incident[]} incidents */
export function incidentTable(incidents) {
  const rows = incidents.map((it) => [
    link({ incident: it.id }, `#${it.id}, ${date(it.began)}`),
    link({ player: it.player }, it.name || it.player),
    it.checks.join(", "),
    sentence(it.reason),
    whereabouts(it.at),
    standing(it),
  ]);
  const headings = ["Incident", "Player", "Checks", "What happened", "Where", "Review"];
  return table(headings, rows, "No incident is listed.");
}

/**
 * @param {number} rows How many this page has.
 * @param {Parameters} next What the address of the next one adds.
 */
function pager(rows, next) {
  const { offset, before, ...first } = current();
  return styled(
    "p",
    "pager",
    offset || before ? link(first, "First page") : "",
    rows === PAGE ? link({ ...first, ...next }, "Next page") : "",
  );
}

export async function playersPage() {
  const { offset = "0", search = "" } = current();
  const asked = { ...scope, offset, search, limit: PAGE };
  const { players, score_rule } = await ask("record/players", asked);
  const more = pager(players.length, { offset: Number(offset) + PAGE });
  const title = search ? `Players who match “${search}”` : "Players";
  return [section(title, hint(score_rule), playerTable(players), more)];
}

export async function placesPage() {
  const { offset = "0" } = current();
  const { places } = await ask("record/places", { ...scope, offset, limit: PAGE });
  const more = pager(places.length, { offset: Number(offset) + PAGE });
  return [section("Places", hint(PLACE_RULE), placeTable(places), more)];
}

/** Those of the address's player or place, if it has one. */
export async function incidentsPage() {
  const { player = "", place = "0", check = "", review = "", before = "0" } = current();
  const asked = { ...scope, player, place, check, review, before, limit: PAGE };
  const { incidents, checks } = await ask("record/incidents", asked);
  /** @type {(values: string[]) => [string, string][]} */
  const options = (values) => ["", ...values].map((value) => [value, value || "any"]);
  const filters = styled(
    "p",
    "filters",
    filter("check", "Check", options(checks)),
    filter("review", "Review", options(["open", "confirmed", "dismissed"])),
  );
  const more = pager(incidents.length, { before: incidents.at(-1)?.id ?? 0 });
  return [section("Incidents", filters, incidentTable(incidents), more)];
}

/** @param {string} id */
export async function playerPage(id) {
  const [{ players, score_rule }, online, incidents] = await Promise.all([
    ask("record/players", { ...scope, player: id }),
    ask("search", { ...scope, text: id }).catch(() => null),
    incidentsPage(),
  ]);
  const player = players.find((it) => Number(it.id) === Number(id));
  if (!player) throw new Refusal(`the record has nothing of the player ${id}`);
  const now = online?.id ? mapLink({ find: id }, "Online: see on the map") : "Not online";
  const about = facts([
    ["Score", player.score.toFixed(1)],
    [
      "Account",
      player.account && link({ page: "players", search: player.account }, player.account),
    ],
    ["Id", player.id],
    ["Last seen", date(player.last_seen)],
    ["Now", now],
  ]);
  return [section(player.name || `Player ${player.id}`, about, hint(score_rule)), ...incidents];
}

/** @param {string} id */
export async function placePage(id) {
  if (!/^\d+$/.test(id)) throw new Refusal(`${id} is not the number of a place`);
  const asked = ask("record/places", { ...scope, place: id });
  const [{ places }, incidents] = await Promise.all([asked, incidentsPage()]);
  const place = places.find((it) => it.id === Number(id));
  if (!place) throw new Refusal("this world has no such place, or no longer keeps it");
  const about = facts([
    ["Mark", place.marked ? "A likely fault of the data or the mirror" : "Not marked"],
    ["Where", mapLink({ find: place.at.loc }, `${place.at.coordinates} ${place.at.loc}`)],
    ["Players", `${place.players}`],
    ["Last failure", date(place.last_failure)],
  ]);
  return [section(nameOf(place), about, hint(PLACE_RULE)), ...incidents];
}
