// The panel about the selected object.

import { Refusal, ask } from "./api.js";
import { byId, element, setText } from "./dom.js";

/** @import { Scope } from "./api.js" */
/** @import { MapDisplay } from "./display.js" */

export class Details {
  #panel = byId("details", HTMLElement);
  #title = byId("details-title", HTMLElement);
  #facts = byId("facts", HTMLElement);
  #history = byId("history", HTMLAnchorElement);
  #scope;
  #display;

  /**
   * @param {Scope} scope
   * @param {MapDisplay} display
   */
  constructor(scope, display) {
    this.#scope = scope;
    this.#display = display;
    byId("details-close", HTMLElement).onclick = () => this.select(null);
  }

  /** @param {string | null} id */
  select(id) {
    this.#display.marks.selected = id === null ? null : { id, cells: [] };
    this.#display.follow.checked = false;
    this.#panel.hidden = id === null;
    setText(this.#title, id ?? "");
    this.#history.hidden = true;
    this.#show([]);
  }

  async refresh() {
    const { marks, follow, drawings, view } = this.#display;
    const { selected } = marks;
    if (!selected) return;
    try {
      const { id } = selected;
      const { title, name, is_player, at, facts, cells } = await ask("object", {
        ...this.#scope,
        id,
      });
      if (marks.selected !== selected) return;
      selected.cells = cells;
      setText(this.#title, name ? `${name} (${id})` : title);
      const href = `../console/#${new URLSearchParams({ world: this.#scope.world, player: id })}`;
      Object.assign(this.#history, { href, hidden: !is_player });
      this.#show(facts);
      // It may have taken a portal.
      const isLost =
        !this.#display.objects.all.has(selected.id) || drawings.locate(at).dungeon !== view.dungeon;
      if (follow.checked && isLost) await this.#display.goTo(at, 0);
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
