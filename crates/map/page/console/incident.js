// One incident: what happened, its evidence, its review, and the file for a player who appeals.

import { Refusal, ask, reasonOf } from "../map/api.js";
import { counted, element, offerDownload, setText } from "../map/dom.js";
import { link, mapLink, scope } from "./address.js";
import { standing } from "./lists.js";
import { date, duration, facts, hint, section, sentence, styled } from "./parts.js";
import { drawPath } from "./path.js";

/** @import { Explained, Incident, PathPoint } from "../map/api.js" */

const APPEAL_STYLE = `body { max-width: 60em; margin: 2em auto; padding: 0 1em; font: 16px/1.5 sans-serif }
  img, svg { width: 100% } dt { font-weight: bold } pre { white-space: pre-wrap }`;

/** @param {string} id */
export async function incidentPage(id) {
  if (!/^\d+$/.test(id)) throw new Refusal(`${id} is not the number of an incident`);
  const [{ incident, path }, evidence, { may_review }] = await Promise.all([
    ask("record/incident", { ...scope, id }),
    ask("record/evidence", { ...scope, id }).catch(reasonOf),
    ask("status", scope),
  ]);
  const { at, instance, player, name } = incident;
  const about = facts([
    ["Player", link({ player }, `${name} (${player})`)],
    ["Date", date(incident.began)],
    ["Where", mapLink({ instance, find: at.loc }, `${at.coordinates} ${at.loc}`)],
    ...findings(incident),
  ]);
  /** @type {(text: string, extension: string, content: string, type: string) => HTMLElement} */
  const download = (text, extension, content, type) =>
    offerDownload(
      styled("a", "button", text),
      `incident-${id}.${extension}`,
      new Blob([content], { type }),
    );
  const files = styled(
    "p",
    "filters",
    download(
      "Save a file for the player",
      "html",
      appealFile(incident, path, evidence),
      "text/html",
    ),
  );
  /** @type {HTMLElement[]} */
  let picture = [hint(`There is no picture: ${evidence}.`)];
  if (typeof evidence !== "string") {
    const saved = download("Save picture", "svg", evidence.svg, "image/svg+xml");
    files.append(saved, download("Save capture", "jsonl", evidence.capture, "application/jsonl"));
    picture = [image(saved.getAttribute("href") ?? ""), element("pre", evidence.text)];
  }
  return [
    styled(
      "div",
      "columns",
      section(`Incident ${id}`, styled("p", "advice", sentence(incident.reason)), about, files),
      section("The path before and after", drawPath(path)),
    ),
    section("Review", reviewForm(incident, may_review, typeof evidence !== "string")),
    section("What the judge saw", ...picture),
  ];
}

/**
 * As an image, a picture can run nothing.
 * @param {string} src
 */
const image = (src) =>
  Object.assign(element("img"), { src, alt: "The rejected move, from above and from the side" });

/**
 * @param {Incident} incident
 * @returns {[string, string][]}
 */
function findings({
  began,
  ended,
  checks,
  obstacle,
  shut_seconds,
  rejects,
  suspects,
  corrections,
}) {
  const state = obstacle.includes("door") ? "shut" : "there";
  const since = shut_seconds === null ? "" : `, ${state} for ${duration(shut_seconds)}`;
  return [
    ["Lasted", ended - began < 0.1 ? "" : duration(ended - began)],
    ["Checks", checks.join(", ")],
    ["In the way", obstacle && obstacle + since],
    ["Findings", `${counted(rejects, "reject")}, ${counted(suspects, "suspect")}`],
    ["Outcome", corrections > 0 ? `Pulled back ${counted(corrections, "time")}` : "Only observed"],
  ];
}

/**
 * @param {Incident} incident
 * @param {boolean} mayReview
 * @param {boolean} hasCapture
 */
function reviewForm(incident, mayReview, hasCapture) {
  const note = Object.assign(element("textarea", incident.note), {
    id: "note",
    maxLength: 2000,
    rows: 2,
  });
  const pin = Object.assign(element("input"), {
    id: "pin",
    type: "checkbox",
    checked: incident.pinned,
  });
  const state = Object.assign(element("p"), { id: "review-state", role: "status" });
  /** @param {Incident} it */
  const show = (it) => {
    [incident, note.value, pin.checked] = [it, it.note, it.pinned];
    const by = it.reviewer && ` Last changed by ${it.reviewer}.`;
    state.replaceChildren(
      standing(it),
      ` It adds ${counted(it.points, "point")} to the score.${by}`,
    );
    if (it.excused) state.append(" It happened at a place that is marked as a likely fault.");
  };
  /** @param {string} review */
  const save = async (review) => {
    // Only what was changed here is sent, so that another moderator's note or pin stays.
    const change = {
      id: incident.id,
      review,
      ...(note.value !== incident.note.replaceAll("\r", "") && { note: note.value }),
      ...(pin.checked !== incident.pinned && { pinned: pin.checked }),
    };
    try {
      show((await ask("record/review", scope, { change })).incident);
      state.append(" Saved.");
    } catch (error) {
      setText(state, `Nothing was saved: ${reasonOf(error)}.`);
    }
  };
  const actions = { confirmed: "Confirm", dismissed: "Dismiss", open: "Reopen", "": "Save note" };
  const buttons = Object.entries(actions).map(([value, text]) =>
    Object.assign(element("button", text), { value, onclick: () => save(value) }),
  );
  pin.onchange = () => save("");
  show(incident);
  const form = element(
    "fieldset",
    state,
    element("label", "A note for other moderators", note),
    styled(
      "p",
      "filters",
      ...buttons,
      element(
        "label",
        pin,
        hasCapture ? " Keep for good" : " Keep for good (it has no capture to keep)",
      ),
    ),
    mayReview ? "" : hint("Reviewing needs a token with the role moderator or server."),
  );
  return Object.assign(form, { disabled: !mayReview });
}

/**
 * A page that needs nothing else. It holds no account, no note and no capture.
 * @param {Incident} incident
 * @param {PathPoint[]} path
 * @param {Explained | string} evidence
 */
function appealFile(incident, path, evidence) {
  const title = `Incident ${incident.id}: ${incident.name || incident.player}`;
  const page = document.implementation.createHTMLDocument(title);
  page.body.append(
    element("h1", title),
    element("p", sentence(incident.reason)),
    facts([
      ["Date", new Date(incident.began * 1000).toUTCString()],
      ["Where", `${incident.at.coordinates} ${incident.at.loc}`],
      ...findings(incident),
    ]),
    section("The path before and after", drawPath(path)),
  );
  if (typeof evidence !== "string") {
    const picture = page.createElement("img");
    picture.src = `data:image/svg+xml,${encodeURIComponent(evidence.svg)}`;
    page.body.append(section("What the judge saw", element("pre", evidence.text)), picture);
  }
  const markup = new XMLSerializer().serializeToString(page);
  return markup.replace("<head>", `<head><meta charset="utf-8"><style>${APPEAL_STYLE}</style>`);
}
