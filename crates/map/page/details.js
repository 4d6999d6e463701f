// The panel about the selected object.

import { Refusal, ask } from "./api.js";
import { byId, element, setText } from "./dom.js";

/** @import { Scope } from "./api.js" */
/** @import { Stage } from "./stage.js" */

export class Details {
  #panel = byId("details", HTMLElement);
  #title = byId("details-title", HTMLElement);
  #facts = byId("facts", HTMLElement);
  #scope;
  #stage;

  /**
   * @param {Scope} scope
   * @param {Stage} stage
   */
  constructor(scope, stage) {
    this.#scope = scope;
    this.#stage = stage;
    byId("details-close", HTMLElement).onclick = () => this.select(null);
  }

  /** @param {string | null} id */
  select(id) {
    this.#stage.marks.selected = id === null ? null : { id, cells: [] };
    this.#stage.follow.checked = false;
    this.#panel.hidden = id === null;
    setText(this.#title, id ?? "");
    this.#show([]);
  }

  async refresh() {
    const { marks, follow, charts, view } = this.#stage;
    const { selected } = marks;
    if (!selected) return;
    try {
      const { title, at, facts, cells } = await ask("object", { ...this.#scope, id: selected.id });
      if (marks.selected !== selected) return;
      selected.cells = cells;
      setText(this.#title, title);
      this.#show(facts);
      // It may have taken a portal.
      const isLost =
        !this.#stage.crowd.members.has(selected.id) || charts.locate(at).dungeon !== view.dungeon;
      if (follow.checked && isLost) await this.#stage.goTo(at, 0);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      selected.cells = [];
      if (marks.selected === selected) this.#show([["Gone", error.message]]);
    }
  }

  /**
   * Keeps the elements that it can, so that a position can be selected and copied.
   * @param {[string, string][]} facts
   */
  #show(facts) {
    if (this.#facts.children.length !== 2 * facts.length) {
      this.#facts.replaceChildren(...facts.flatMap(() => [element("dt"), element("dd")]));
    }
    facts.flat().forEach((text, index) => setText(this.#facts.children[index], text));
  }
}
