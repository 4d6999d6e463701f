// The list of rejected reports, and the dialog that explains one.

import { ask, reasonOf } from "./api.js";
import { byId, element, offerDownload, setText } from "./dom.js";

/** @import { Scope, Violation } from "./api.js" */

const list = byId("violations", HTMLElement);
const dialog = byId("explanation", HTMLDialogElement);
const picture = byId("picture", HTMLImageElement);
const explanationText = byId("account", HTMLElement);
const savePicture = byId("save-picture", HTMLAnchorElement);
const saveCapture = byId("save-capture", HTMLAnchorElement);
const [newer, older] = ["newer", "older"].map((id) => byId(id, HTMLButtonElement));
/** How many the server lists at once. */
const PAGE = 50;
let offset = 0;

/**
 * Keeps the list fresh, but never moves a row that may be about to be clicked.
 * @param {Scope} scope
 * @param {Violation[]} newest
 * @param {(violation: Violation) => void} open
 */
export function listViolations(scope, newest, open) {
  /** @param {Violation[]} violations */
  const show = (violations) => {
    list.replaceChildren(...violations.map((violation) => itemFor(violation, open)));
    list.dataset.world = scope.world;
    older.disabled = violations.length < PAGE;
    byId("no-violations", HTMLElement).hidden = violations.length > 0;
  };
  /** @param {number} rows */
  const turn = async (rows) => {
    offset = Math.max(offset + rows, 0);
    show(await ask("violations", { ...scope, offset }).catch(() => []));
    newer.disabled = offset === 0;
  };
  [newer.onclick, older.onclick] = [() => turn(-PAGE), () => turn(PAGE)];
  const isOtherWorld = list.dataset.world !== scope.world;
  if (isOtherWorld) offset = 0;
  const isStale = () => offset > 0 || list.firstElementChild?.id !== newest[0]?.id;
  const isInUse = list.matches(":hover, :focus-within") || matchMedia("(pointer: coarse)").matches;
  const isHeld = offset > 0 || (isInUse && list.children.length > 0);
  if (isOtherWorld || (isStale() && !isHeld)) show(newest);
  newer.disabled = !isStale();
}

/**
 * @param {Violation} violation
 * @param {(violation: Violation) => void} open
 */
function itemFor(violation, open) {
  const when = new Date(violation.time * 1000);
  const isToday = when.toDateString() === new Date().toDateString();
  const time = element("time", isToday ? when.toLocaleTimeString() : when.toLocaleDateString());
  time.title = when.toLocaleString();
  const button = element(
    "button",
    element("b", violation.check),
    element("code", violation.name ?? violation.player ?? ""),
    time,
    element("span", violation.reason),
  );
  button.onclick = () => open(violation);
  return Object.assign(element("li", button), { id: violation.id });
}

/**
 * @param {Scope} scope
 * @param {Violation} violation
 */
export async function explainViolation(scope, { id, player, name, check, time }) {
  const when = new Date(time * 1000).toLocaleString();
  setText(
    byId("explanation-title", HTMLElement),
    `${check} check, ${name ?? "player"} ${player}, ${when}`,
  );
  setText(explanationText, "Replaying its capture…");
  picture.hidden = savePicture.hidden = saveCapture.hidden = true;
  dialog.dataset.violation = id;
  dialog.showModal();
  const answer = await ask("violation", { ...scope, id }).catch(reasonOf);
  if (dialog.dataset.violation !== id) return;
  if (typeof answer === "string") {
    setText(explanationText, `It cannot be explained: ${answer}.`);
    return;
  }
  offerDownload(savePicture, `${id}.svg`, new Blob([answer.svg], { type: "image/svg+xml" }));
  offerDownload(
    saveCapture,
    `${id}.jsonl`,
    new Blob([answer.capture], { type: "application/jsonl" }),
  );
  // As an image, the picture can run nothing.
  picture.src = savePicture.href;
  picture.hidden = false;
  setText(explanationText, answer.text);
}
