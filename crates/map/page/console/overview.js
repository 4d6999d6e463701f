// The first page: whether it is safe to enforce, the worst players and places, and the latest incidents.

import { ask } from "../map/api.js";
import { element } from "../map/dom.js";
import { current, link, mapLink, scope } from "./address.js";
import { incidentTable, placeTable, playerTable } from "./lists.js";
import { filter, hint, section, styled, table } from "./parts.js";

/** @import { PulledBack, Readiness } from "../map/api.js" */

/** Of each list. */
const ROWS = 8;
/** @type {[hours: string, text: string][]} */
const PERIODS = [
  ["168", "the last week"],
  ["1", "the last hour"],
  ["24", "the last day"],
  ["720", "the last 30 days"],
  ["2160", "the last 90 days"],
];

export async function overviewPage() {
  const few = { ...scope, limit: ROWS };
  const [readiness, { players, score_rule }, { places }, { incidents }] = await Promise.all([
    ask("record/readiness", { ...scope, hours: current().hours ?? PERIODS[0][0] }),
    ask("record/players", few),
    ask("record/places", few),
    ask("record/incidents", few),
  ]);
  /** @param {string} page */
  const all = (page) => styled("p", "pager", link({ page }, `All ${page}`));
  return [
    readinessSection(readiness),
    styled(
      "div",
      "columns",
      section(
        "Players with the highest scores",
        playerTable(players),
        hint(score_rule),
        all("players"),
      ),
      section("Places where players fail", placeTable(places), all("places")),
    ),
    section("Latest incidents", incidentTable(incidents), all("incidents")),
  ];
}

/** @param {Readiness} readiness */
function readinessSection({
  advice,
  is_safe,
  judged,
  unjudged,
  players,
  by_check,
  by_landblock,
  open_incidents,
}) {
  /** @type {(count: number, text: Node | string) => HTMLElement} */
  const figure = (count, text) => element("p", element("b", count.toLocaleString("en")), text);
  const figures = styled(
    "div",
    "figures",
    figure(judged, "reports judged"),
    figure(
      unjudged.reduce((sum, it) => sum + it.reports, 0),
      "not judged",
    ),
    figure(players.players, "players would be pulled back"),
    figure(players.wrongly, "of them probably honest"),
    figure(open_incidents, link({ page: "incidents", review: "open" }, "incidents to review")),
  );
  /** @type {(heading: string, groups: PulledBack[], name: (label: string) => Node) => Node} */
  const groupTable = (heading, groups, name) =>
    table(
      [heading, "Pulled back", "Probably honest"],
      groups.map((it) => [name(it.label), `${it.players}`, `${it.wrongly}`]),
      "",
    );
  const details = element(
    "details",
    element("summary", "By check and by landblock"),
    styled(
      "div",
      "columns",
      groupTable("Check", by_check, (check) => link({ page: "incidents", check }, check)),
      groupTable("Landblock", by_landblock, (find) => mapLink({ find }, find)),
      table(
        ["Not judged", "Reports"],
        unjudged.map((it) => [it.check, `${it.reports}`]),
        "",
      ),
    ),
  );
  return section(
    "Is it safe to enforce?",
    styled("p", "filters", filter("hours", "Going by", PERIODS)),
    styled("p", is_safe ? "advice safe" : "advice", advice),
    figures,
    details,
  );
}
