// The list of rejected reports, and the dialog that explains one.

import { ask, reasonOf } from "./api.js";
import { byId, element, setText } from "./dom.js";

/** @import { Scope, Violation } from "./api.js" */

const list = byId("violations", HTMLElement);
const dialog = byId("explanation", HTMLDialogElement);
const picture = byId("picture", HTMLImageElement);
const explanationText = byId("account", HTMLElement);
const savePicture = byId("save-picture", HTMLAnchorElement);
const saveCapture = byId("save-capture", HTMLAnchorElement);

/**
 * Those that are listed already keep their elements, and so their focus.
 * @param {Violation[]} violations The newest first.
 * @param {(violation: Violation) => void} open
 */
export function listViolations(violations, open) {
  const ids = new Set(violations.map((violation) => violation.id));
  for (const item of [...list.children]) if (!ids.has(item.id)) item.remove();
  violations.forEach((violation, index) => {
    const present = list.children.item(index);
    if (present?.id !== violation.id)
      list.insertBefore(document.getElementById(violation.id) ?? itemFor(violation, open), present);
  });
  byId("no-violations", HTMLElement).hidden = violations.length > 0;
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
    element("code", violation.player ?? ""),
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
export async function explainViolation(scope, { id, player, check, time }) {
  const when = new Date(time * 1000).toLocaleString();
  setText(byId("explanation-title", HTMLElement), `${check} check, player ${player}, ${when}`);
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

/**
 * @param {HTMLAnchorElement} link
 * @param {string} name
 * @param {Blob} content
 */
function offerDownload(link, name, content) {
  URL.revokeObjectURL(link.href);
  Object.assign(link, { href: URL.createObjectURL(content), download: name, hidden: false });
}
