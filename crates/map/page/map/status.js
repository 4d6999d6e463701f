// Says whether the server answers, whether it is judging, and why not.

import { Refusal, ask } from "./api.js";
import { byId, setText, showText } from "./dom.js";

/** @import { Status } from "./api.js" */

/** Milliseconds between two questions, and after which silence means a server that hangs. */
const PERIOD = 1000;
const PATIENCE = 3000;

/**
 * Runs for ever.
 * @param {{world: string}} scope
 * @param {(status: Status | null) => void} tell Is given null if the server does not answer.
 */
export async function watchStatus(scope, tell) {
  for (;;) {
    try {
      if (scope.world) {
        const status = await ask("status", { world: scope.world }, { timeout: PATIENCE });
        showStatus(status);
        tell(status);
      }
    } catch (error) {
      if (error instanceof Refusal) show("down", "refused", `The server says: ${error.message}.`);
      else {
        const hangs = error instanceof DOMException && error.name === "TimeoutError";
        const why = hangs ? "The server has stopped answering" : "The server cannot be reached";
        show("down", hangs ? "not answering" : "disconnected", `${why}, so nothing may be judged.`);
        tell(null);
      }
    }
    await new Promise((resolve) => setTimeout(resolve, scope.world ? PERIOD : PERIOD / 10));
  }
}

/** @param {Status} status */
function showStatus({ why_not_judging, enforced, record_problem }) {
  const problems = [
    why_not_judging && `Nothing is being judged: ${why_not_judging}.`,
    record_problem && `The record is not whole: ${record_problem}.`,
  ];
  const text = problems.filter(Boolean).join(" ");
  if (why_not_judging) show("idle", "not judging", text);
  else show(record_problem ? "idle" : "up", enforced.length > 0 ? "enforcing" : "observing", text);
}

/**
 * @param {"up" | "idle" | "down"} className
 * @param {string} word
 * @param {string} problems
 */
function show(className, word, problems) {
  setText(Object.assign(byId("link", HTMLElement), { className }), word);
  showText(byId("health", HTMLElement), problems);
}
