// The panels of a scene, laid out and drawn.

import { element, setText } from "./dom.js";
import { BarsPanel, LinesPanel, PicturePanel, SignPanel } from "./panels.js";
import { PlotPanel } from "./plot.js";

const KINDS = { plot: PlotPanel, picture: PicturePanel, bars: BarsPanel, lines: LinesPanel, sign: SignPanel };

/**
 * @param {number[]} given
 * @param {number} count
 */
function tracks(given, count) {
  const sizes = given.length ? given : Array(count).fill(1);
  return sizes.map((size) => (size ? `minmax(0, ${100 * size}fr)` : "auto")).join(" ");
}

export class Grid {
  /** @type {{ name: string, spec: PanelSpec, title: HTMLElement, panel: Panel }[]} */
  cells = [];
  /** The panels' names and kinds. While these stay the same, the panels are reused. */
  plan = "";

  /**
   * @param {HTMLElement} parent
   * @param {Host} host
   */
  constructor(parent, host) {
    this.node = element("div", "panels", parent);
    this.host = host;
  }

  /**
   * @param {Head} head
   * @param {boolean} isHeld A control is being dragged.
   */
  arrange({ panels, grid, columns, rows }, isHeld) {
    this.node.style.gridTemplateAreas = grid.map((row) => `"${row}"`).join(" ");
    this.node.style.gridTemplateColumns = tracks(columns, grid[0].trim().split(/\s+/).length);
    this.node.style.gridTemplateRows = tracks(rows, grid.length);
    const plan = JSON.stringify(
      Object.entries(panels).map(([name, spec]) => [name, spec.kind, spec.given, spec.clicks]),
    );
    if (plan === this.plan) {
      for (const cell of this.cells) {
        cell.spec = panels[cell.name];
        cell.panel.adopt?.(cell.spec, isHeld);
      }
      return;
    }
    this.close();
    this.plan = plan;
    this.cells = Object.entries(panels).map(([name, spec]) => {
      const node = element("div", `panel ${spec.kind} ${spec.given ? "given" : ""}`, this.node);
      node.style.gridArea = node.dataset.panel = name;
      return { name, spec, title: element("div", "title", node), panel: new KINDS[spec.kind](node, spec, this.host) };
    });
  }

  /**
   * @param {(name: string) => Update} updateOf
   * @param {boolean} hidden
   */
  draw(updateOf, hidden) {
    // All titles come first, since one that wraps resizes the plots. One that changes may give the result away.
    for (const { name, spec, title } of this.cells)
      setText(title, (hidden ? null : updateOf(name).title) ?? spec.title);
    for (const { name, panel } of this.cells) panel.draw(updateOf(name), hidden);
  }

  close() {
    for (const { panel } of this.cells) panel.close?.();
    this.node.replaceChildren();
  }
}
