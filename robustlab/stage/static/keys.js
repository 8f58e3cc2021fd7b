// What the keyboard and a presenter's clicker do to the stage.

const TYPING = "textarea, select, [contenteditable], input:not([type=range], [type=checkbox], [type=file])";

/**
 * @param {import("./stage.js").Stage} stage
 * @param {AbortSignal} signal
 */
export function listenForKeys(stage, signal) {
  // A button that was reached with Tab needs Space and the arrows. One that was only clicked does not.
  let tabbing = false;
  const clicked = () => {
    tabbing = false;
  };
  document.addEventListener("pointerdown", clicked, { signal, capture: true });

  /** @param {KeyboardEvent} event */
  function pressed(event) {
    const target = /** @type {HTMLElement} */ (event.target);
    tabbing ||= event.key === "Tab";
    if (target.closest?.(`${TYPING}, dialog, [role=dialog]`) || event.ctrlKey || event.metaKey || event.altKey) return;
    const isFree = target.matches?.("body, [data-testid=stMain]") || target === stage.transport.range || !tabbing;
    const isOtherSlider = target.matches?.("input[type=range]") && target !== stage.transport.range;
    const [back, next] = [-1, 1].map((by) => () => stage.take(stage.stop + by));
    const hide = () => stage.hide(!stage.hidden);
    const { screen } = stage;
    /** @type {Record<string, () => void>} */
    const actions = {
      h: hide,
      f: () => screen.present(!screen.presenting),
      ...((isFree || stage.root.contains(target)) && !isOtherSlider && { arrowleft: back, arrowright: next }),
      ...(isFree && { " ": () => stage.play(!stage.isPlaying) }),
      ...(screen.presenting && { escape: () => screen.present(false) }),
      // Besides S, these are what clickers send.
      ...(screen.fills && { s: () => screen.toggleSettings(), pageup: back, pagedown: next, b: hide, ".": hide }),
      ...(screen.fills && !isOtherSlider && { arrowup: back, arrowdown: next }),
      ...(isFree && !isOtherSlider && target !== stage.transport.range && stage.arrowKeys),
      ...stage.keys,
    };
    const action = actions[event.key.toLowerCase()];
    if (!action) return;
    event.preventDefault();
    event.stopPropagation();
    if (!tabbing && target !== stage.transport.range) target.blur?.(); // Or releasing Space would press it.
    action();
  }
  document.addEventListener("keydown", pressed, { signal, capture: true });
}
