// The stage shows the frames that Python computed. It holds no mathematics.
//
// A source is `async ({since, stop}, signal) => JSON text`, as scenes/sweep.py writes it. The host may give
// `remember(key, value)` for the URL, `click({key, x, y})`, and `actions`: more buttons, as [label, help, function].

const ICONS = {
  back: "M15 5 7 12l8 7z",
  next: "m9 5 8 7-8 7z",
  play: "M7 4v16l13-8z",
  pause: "M6 5h4v14H6zm8 0h4v14h-4z",
};
const COLOUR = /#[0-9a-f]{6}|rgba\(\d+,\d+,\d+,/g;
const PLAY_SECONDS = 8;

class Stage {
  constructor(parent, host) {
    this.host = host;
    this.root = element("div", "stage", parent);
    this.root.dataset.testid = "stage";
    this.panels = [];
    this.buildControls();
    this.grid = element("div", "panels", this.root);
    this.message = element("p", "message", this.root);
    this.message.setAttribute("role", "status");
    this.sentence = element("p", "sentence", this.root);
    this.buildFooter();
    this.listening = new AbortController();
    document.addEventListener("keydown", (event) => pressed(this, event), { signal: this.listening.signal });
  }

  button(parent, label, action, icon) {
    const button = element("button", icon ? "icon" : "", parent, icon ? "" : label);
    Object.assign(button, { type: "button", onclick: action });
    if (icon) this.setIcon(button, label, icon);
    return button;
  }

  setIcon(button, label, icon) {
    button.innerHTML = `<svg viewBox="0 0 24 24" aria-hidden="true"><path d="${ICONS[icon]}"/></svg>`;
    button.title = button.ariaLabel = label;
  }

  buildControls() {
    const row = element("div", "controls", this.root);
    this.playButton = this.button(row, "Play (space)", () => this.play(!this.timer), "play");
    this.playButton.classList.add("primary");
    this.button(row, "Step back (←)", () => this.take(this.stop - 1), "back");
    this.button(row, "Step forward (→)", () => this.take(this.stop + 1), "next");
    this.readout = element("output", "readout", row);
    this.readout.ariaLive = "off";
    const rail = element("div", "rail", row);
    this.arrived = element("div", "arrived", rail);
    this.range = Object.assign(element("input", "", rail), { type: "range", min: 0, max: 0, ariaLabel: "Stop" });
    this.range.oninput = () => this.take(+this.range.value);
    this.hideButton = this.button(row, "Hide", () => this.hide(!this.hidden));
    this.hideButton.title = "Hide or reveal the result, so that the class can predict it (H)";
    this.button(row, "Present", () => this.present()).title = "Full screen (F)";
  }

  buildFooter() {
    const row = element("div", "footer", this.root);
    this.file = this.button(row, "", () => save(this.shown[this.offer.panel].image.url, this.offer.name));
    this.file.hidden = true;
    const words = element("span", "small", row);
    this.fileNote = element("span", "result", words);
    this.note = element("span", "", words);
    this.status = element("span", "status", row);
    this.stopButton = this.button(row, "Stop", () => this.halt(!this.halted));
    this.stopButton.hidden = true;
    const picture = async () => save(await this.snapshot(), `${this.host.name(this)}.png`);
    for (const [label, title, action] of [["↓ Picture", "Download as PNG", picture], ...(this.host.actions ?? [])]) {
      const button = this.button(row, label, async () => {
        if (!("frame" in this.root.dataset) || button.ariaBusy) return;
        button.ariaBusy = true;
        await action(this).finally(() => (button.ariaBusy = null));
      });
      Object.assign(button, { title, className: "action" });
    }
  }

  snapshot(options) {
    return snapshot(this.root, options);
  }

  // Drop the present sweep and say something in its place.
  clear(message, isProblem = false) {
    this.pulling?.abort();
    this.play(false);
    Object.assign(this, { head: null, frames: {}, overview: {}, version: 0, halted: false, pulling: null });
    this.root.dataset.ready = "false";
    this.root.classList.toggle("problem", isProblem);
    this.stopButton.hidden = true;
    for (const node of [this.status, this.note, this.readout]) setText(node);
    this.wait(message);
  }

  wait(message) {
    delete this.root.dataset.frame;
    setText(this.message, message);
    setRich(this.sentence);
    setText(this.fileNote);
    this.file.hidden = true;
  }

  open(source, dark) {
    this.clear("Computing…");
    this.source = source;
    this.root.classList.toggle("dark", (this.dark = dark));
    this.pull();
  }

  pull() {
    this.pullAll().catch((error) => {
      this.clear("This picture could not be drawn. The browser's console has the details.", true);
      reportError(error);
    });
  }

  async pullAll() {
    const { signal } = (this.pulling = new AbortController());
    const ask = (since) => this.source({ since, stop: this.stop ?? 0 }, signal).catch(() => null);
    let next = ask(this.version);
    for (let done = false; !done; ) {
      const text = await next;
      if (signal.aborted) return;
      if (text === null) return setText(this.status, "Waiting for the server…");
      const news = JSON.parse(this.dark ? text.replace(COLOUR, (light) => DARK[light] ?? light) : text);
      if (news.problem) return this.clear(news.problem, true);
      done = news.done;
      // The server works on the next piece while this one is drawn, except that the first picture goes first.
      if (!done && !news.head) next = ask(news.version);
      const frames = Object.values(news.frames).map((frame) => frame.panels);
      await Promise.all([news.head?.constant ?? {}, news.overview, ...frames].map(decodeImages));
      await document.fonts.load("1em 'Stage Sans'");
      if (signal.aborted) return;
      this.receive(news);
      if (!done && news.head) next = ask(news.version);
    }
  }

  receive({ head, start, frames, overview, version, done, status, ahead }) {
    if (head) this.arrange(head, start);
    Object.assign(this.frames, frames);
    Object.assign(this, { overview, version });
    const stops = this.head.axis.values.map((_, i) => i in this.frames);
    if (this.following) this.stop = Math.max(0, stops.lastIndexOf(true));
    const bands = stops.map((ready, i) => `var(${ready ? "--ready" : "--line"}) 0 ${(100 * (i + 1)) / stops.length}%`);
    this.arrived.style.background = `linear-gradient(90deg, ${bands})`;
    const progress = status || `${stops.filter(Boolean).length} of ${stops.length} ready`;
    setText(this.status, done ? "" : progress + (ahead ? ` · ${ahead} ahead in the queue` : ""));
    this.stopButton.hidden = done;
    setText(this.stopButton, "Stop");
    this.draw();
    this.root.dataset.ready = done;
  }

  arrange(head, start) {
    this.head = head;
    this.following = head.follow && start == null;
    this.stop = start ?? head.axis.default;
    Object.assign(this.range, { max: head.axis.values.length - 1, ariaLabel: head.axis.label });
    const longest = Math.max(...head.axis.labels.map((label) => label.length));
    this.readout.style.minWidth = `${0.95 * (head.axis.label.length + longest) + 2}ch`;
    setText(this.note, head.note);
    const sizes = (given, count) =>
      (given.length ? given : Array(count).fill(1)).map((size) => (size ? `minmax(0, ${100 * size}fr)` : "auto")).join(" ");
    this.grid.style.gridTemplateAreas = head.grid.map((row) => `"${row}"`).join(" ");
    this.grid.style.gridTemplateColumns = sizes(head.columns, head.grid[0].trim().split(/\s+/).length);
    this.grid.style.gridTemplateRows = sizes(head.rows, head.grid.length);
    for (const { panel } of this.panels) panel.close?.();
    this.grid.replaceChildren();
    this.panels = Object.entries(head.panels).map(([name, spec]) => {
      const node = element("div", `panel ${spec.kind} ${spec.given ? "given" : ""}`, this.grid);
      node.style.gridArea = node.dataset.panel = name;
      const title = element("div", "title", node);
      return { name, spec, title, panel: new PANELS[spec.kind](node, spec, this) };
    });
  }

  value() {
    return +this.head.axis.values[this.stop].toPrecision(8);
  }

  draw() {
    if (!this.head) return;
    const { axis, constant } = this.head;
    const position = `${axis.label} = ${axis.labels[this.stop]}`;
    this.range.value = this.stop;
    this.range.ariaValueText = position;
    setText(this.readout, position);
    const frame = this.frames[this.stop];
    if (!frame) return this.wait(this.halted ? `Stopped before ${position}.` : `Computing ${position}…`);
    setText(this.message);
    setRich(this.sentence, this.hidden ? "What do you expect? Press **H** to reveal." : frame.sentence);
    this.offer = frame.download;
    this.file.hidden = !this.offer;
    setText(this.file, this.offer?.label);
    setText(this.fileNote, this.offer?.note);
    this.shown = {};
    for (const { name, spec, title } of this.panels) {
      this.shown[name] = { ...constant[name], ...this.overview[name], ...frame.panels[name] };
      // A title that changes from frame to frame may give the result away.
      setText(title, (this.hidden ? null : this.shown[name].title) ?? spec.title);
    }
    for (const { name, panel } of this.panels) panel.draw(this.shown[name]);
    this.root.dataset.frame = this.stop;
  }

  // The user has moved the thumb.
  take(stop) {
    if (!this.head) return;
    this.play(false);
    this.following = false;
    this.stop = Math.max(0, Math.min(stop, this.range.max));
    this.draw();
    this.remember();
  }

  // Browsers limit how often a page may rewrite its address.
  remember() {
    clearTimeout(this.remembering);
    this.remembering = setTimeout(() => this.flush(), 100);
  }

  flush() {
    if (this.remembering && this.head) this.host.remember?.(this.head.axis.key, this.value());
    clearTimeout(this.remembering);
    this.remembering = null;
  }

  play(on) {
    if (this.timer) {
      this.timer = clearInterval(this.timer);
      this.setIcon(this.playButton, "Play (space)", "play");
      this.remember();
    }
    if (!on || !this.head) return;
    const last = +this.range.max;
    this.take(this.stop === last ? 0 : this.stop);
    this.setIcon(this.playButton, "Pause (space)", "pause");
    const tick = () => {
      if (this.stop === last) return this.play(false);
      if (this.frames[this.stop + 1]) this.stop++;
      this.draw();
    };
    this.timer = setInterval(tick, Math.min(1200, Math.max(60, (1000 * PLAY_SECONDS) / last)));
  }

  halt(on) {
    this.halted = on;
    setText(this.stopButton, on ? "Resume" : "Stop");
    if (on) this.pulling.abort();
    else this.pull();
    this.draw();
  }

  hide(on) {
    this.root.classList.toggle("concealed", (this.hidden = on));
    setText(this.hideButton, on ? "Reveal" : "Hide");
    this.host.hide?.(on);
    this.draw();
  }

  present() {
    if (document.fullscreenElement) document.exitFullscreen();
    else this.root.requestFullscreen();
  }

  close() {
    this.clear("");
    this.listening.abort();
    for (const { panel } of this.panels) panel.close?.();
    this.root.remove();
  }
}
