// Joins the stage to a Streamlit page: loads it, feeds it from the server, and keeps the address up to date.

const CONTROLS = "[data-testid=stSidebarUserContent], .st-key-views";

const pause = () => new Promise((resume) => setTimeout(resume, 1000));

function load(tag, attributes) {
  const node = document.head.appendChild(Object.assign(document.createElement(tag), attributes));
  return new Promise((resolve) => {
    node.onload = () => resolve(true);
    node.onerror = () => resolve(node.remove());
  });
}

async function loadStage() {
  const loaded = await Promise.all([
    load("link", { id: "stage-style", rel: "stylesheet", href: api("files/stage.css") }),
    load("script", { async: false, src: api("files/plotly.js") }),
    load("script", { async: false, src: api("files/stage.js") }),
  ]);
  if (!loaded.every(Boolean)) await pause().then(loadStage);
}

function isDark(node) {
  const [red, green, blue] = getComputedStyle(node).color.match(/[\d.]+/g).map(Number);
  return red + green + blue > 384;
}

class Mount {
  constructor(parent) {
    this.parent = parent;
    this.held = [];
    this.listening = new AbortController();
    const { signal } = this.listening;
    document.addEventListener("click", (event) => this.followLink(event), { signal, capture: true });
    window.addEventListener("popstate", () => this.isHere() && this.report(), { signal });
    // Streamlit reconnects to a restarted server in silence, and would drop the user's next change.
    const [app, state] = [document.querySelector(".stApp"), "data-test-connection-state"];
    this.connection = new MutationObserver(() => app.getAttribute(state) === "CONNECTED" && this.report());
    this.connection.observe(app, { attributeFilter: [state] });
  }

  isHere() {
    return location.pathname.split("/").filter(Boolean).at(-1) === this.data?.path;
  }

  // Tell Python to take its settings from the address. The controls wait, as that would undo a change to them.
  report() {
    this.release();
    this.awaiting = Math.random().toString(36);
    this.held = document.querySelectorAll(CONTROLS);
    for (const node of this.held) node.inert = true;
    this.stage?.clear("Computing…");
    this.trigger("address", { query: location.search.slice(1), id: this.awaiting });
  }

  release() {
    this.awaiting = null;
    for (const node of this.held) node.inert = false;
  }

  followLink(event) {
    const link = event.target.closest?.("a[href^='?']");
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    event.stopPropagation();
    this.stage?.flush();
    history.pushState({}, "", link.href);
    link.blur();
    this.parent.closest("[data-testid=stMain]")?.scrollTo({ top: 0, behavior: "smooth" });
    this.report();
  }

  async update(data, trigger) {
    const before = this.data?.path === data.path ? this.data : null;
    Object.assign(this, { data, trigger });
    // After a restart the server knows only the address that the page was opened with.
    if (before && before.visit !== data.visit) return this.report();
    const arrived = !before || before.heard.address !== data.heard.address;
    if (before && this.awaiting && this.awaiting !== data.heard.address) return;
    this.release();
    if (arrived) this.opened = null;
    if (this.moved && this.moved.id !== data.heard.position && before?.link.view === data.link.view && !arrived) data.link[this.moved.key] = this.moved.text;
    const dropped = [...new URLSearchParams(location.search).keys()].filter((key) => key !== "hide").map((key) => [key, null]);
    if (this.isHere()) rewrite({ ...Object.fromEntries(dropped), ...data.link });
    await (window.robustStageLoaded ??= loadStage());
    if (!this.listening.signal.aborted) this.open(arrived);
  }

  open(arrived) {
    const { token, problem } = this.data;
    this.stage ??= new RobustStage(this.parent, this.host());
    if (arrived) this.stage.hide(new URLSearchParams(location.search).has("hide"));
    const dark = isDark(this.parent);
    const wanted = JSON.stringify([token, problem, dark]);
    if (wanted === this.opened) return;
    this.opened = wanted;
    this.stage.root.classList.toggle("dark", dark);
    if (!token) return this.stage.clear(problem, true);
    this.stage.open((position, signal) => this.fetchFrames(token, position, signal), dark);
  }

  async fetchFrames(token, position, signal) {
    // A link lands on the nearest stop. A change of settings keeps the thumb only if its value is still a stop.
    const first = position.since ? {} : { link: location.search.slice(1) };
    for (;;) {
      const url = api(`sweeps/${token}?${new URLSearchParams({ ...position, ...first })}`);
      const response = await fetch(url, { signal }).catch(() => null);
      if (response?.ok) return response.text();
      if (signal.aborted) return null;
      if (response?.status === 404) return this.report() ?? null;
      setText(this.stage.status, response?.status === 503 ? "The queue is full. Waiting…" : "Waiting for the server…");
      await pause();
    }
  }

  async download(stage, kind, extension) {
    const query = new URLSearchParams({ stop: stage.stop, path: this.data.path, view: this.data.link.view });
    const [url, name] = [api(`sweeps/${this.data.token}/${kind}?${query}`), `${this.name(stage)}.${extension}`];
    const response = await fetch(url).catch(() => null);
    if (response?.ok) saveBlob(await response.blob(), name);
    else this.report();
  }

  async pin(stage) {
    stage.play(false);
    stage.flush();
    const { path, title } = this.data;
    const detail = { title, address: `${path}${location.search}`, sentence: stage.sentence.textContent };
    detail.picture = await stage.snapshot({ scale: Math.min(1, 1000 / stage.root.clientWidth), type: "image/webp" });
    document.dispatchEvent(new CustomEvent("robustlab-pin", { detail }));
  }

  name(stage) {
    return `${this.data.path}-${this.data.link.view}-${stage.head.axis.key}-${stage.value()}`;
  }

  host() {
    return {
      name: (stage) => this.name(stage),
      click: (point) => this.trigger("click", { key: point.key, text: `${point.x}_${point.y}` }),
      hide: (on) => rewrite({ hide: on ? 1 : null }),
      remember: (key, value) => {
        if (!this.isHere()) return;
        rewrite({ [key]: value });
        this.trigger("position", (this.moved = { key, text: String(value), id: Math.random().toString(36) }));
      },
      actions: [
        ["↓ Numbers", "Download this stop's numbers as CSV", (stage) => this.download(stage, "numbers", "csv")],
        ["↓ Page", "Download an HTML file whose slider works offline", (stage) => this.download(stage, "page", "html")],
        ["Pin", "Keep this view in your notebook, with a remark", (stage) => this.pin(stage)],
      ],
    };
  }

  close() {
    this.release();
    this.listening.abort();
    this.connection.disconnect();
    this.stage?.close();
    delete this.parent.mount;
  }
}

export default function ({ parentElement, data, setTriggerValue }) {
  const mount = (parentElement.mount ??= new Mount(parentElement));
  mount.update(data, setTriggerValue);
  return () => mount.close();
}
