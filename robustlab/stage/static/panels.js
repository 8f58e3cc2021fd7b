// The panels other than plots. Each draws what a frame gives it; scenes/panels.py lists the keys.

class PicturePanel {
  constructor(node, spec) {
    node.style.setProperty("--accent", spec.colour);
    this.canvas = element("canvas", "", element("div", "body", node));
    this.canvas.setAttribute("role", "img");
    this.canvas.setAttribute("aria-label", spec.title || "Picture");
    this.caption = element("div", "caption", node);
  }

  draw({ image, caption }) {
    paint(this.canvas, image);
    this.canvas.classList.toggle("coarse", this.canvas.width < 200);
    setRich(this.caption, caption);
  }
}

class BarsPanel {
  constructor(node) {
    this.list = element("div", "body", node);
  }

  draw({ bars = [] }) {
    const make = () => {
      const row = element("div", "bar", this.list);
      element("span", "name", row);
      element("i", "", element("span", "track", row));
      element("span", "value", row);
      return row;
    };
    fill(this.list, bars, make, (row, bar) => {
      const [name, track, value] = row.children;
      row.classList.toggle("bold", bar.bold);
      setText(name, bar.label);
      setText(value, bar.text);
      track.firstChild.style.cssText = `transform:scaleX(${bar.share});background:${bar.colour}`;
    });
  }
}

class LinesPanel {
  constructor(node) {
    this.list = element("div", "body", node);
  }

  draw({ lines = [] }) {
    const make = () => {
      const row = element("div", "", this.list);
      for (const part of ["words", "formula", "detail"]) element("span", part, row);
      return row;
    };
    fill(this.list, lines, make, (row, line) => {
      const [words, formula, detail] = row.children;
      row.className = `step ${line.state}`;
      setRich(words, line.text);
      setRich(detail, line.detail);
      if (formula.math !== line.math) formula.innerHTML = formula.math = line.math;
    });
  }
}

class SignPanel {
  draw() {}
}

const PANELS = { plot: PlotPanel, picture: PicturePanel, bars: BarsPanel, lines: LinesPanel, sign: SignPanel };
