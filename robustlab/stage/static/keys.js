// What the keyboard and a presenter's clicker do to the stage.

function pressed(stage, event) {
  const { target, key } = event;
  const typing = target.matches?.("textarea, select, [contenteditable], input:not([type=range], [type=checkbox])");
  if (typing || target.closest?.("dialog") || event.ctrlKey || event.metaKey || event.altKey) return;
  const presenting = document.fullscreenElement === stage.root;
  const ours = presenting || stage.root.contains(target) || target.matches("body, [data-testid=stMain]");
  const step = (by) => () => stage.take(stage.stop + by);
  const hide = () => stage.hide(!stage.hidden);
  const actions = {
    h: hide,
    f: () => stage.present(),
    ...(ours && { arrowleft: step(-1), arrowright: step(1) }),
    ...(ours && !target.matches("button") && { " ": () => stage.play(!stage.timer) }),
    // A presenter's clicker sends these.
    ...(presenting && { pageup: step(-1), pagedown: step(1), arrowup: step(-1), arrowdown: step(1), b: hide, ".": hide }),
  };
  const action = actions[key.toLowerCase()];
  if (!action) return;
  event.preventDefault();
  action();
}
