// A pad to draw on with a mouse, pen or finger. It reports strokes in the form that ui/strokes.py reads.

const SIZE = 448;

function paint(canvas, code, alphabet) {
  const context = canvas.getContext("2d");
  const at = (character) => (SIZE * alphabet.indexOf(character)) / (alphabet.length - 1);
  context.clearRect(0, 0, SIZE, SIZE);
  Object.assign(context, { strokeStyle: "#fff", lineWidth: SIZE / 16, lineCap: "round", lineJoin: "round" });
  for (const stroke of code.split(".").filter(Boolean)) {
    context.beginPath();
    context.moveTo(at(stroke[0]), at(stroke[1]) + 0.01);
    for (const [x, y] of stroke.match(/../g)) context.lineTo(at(x), at(y));
    context.stroke();
  }
}

export default function ({ parentElement: parent, data, setTriggerValue }) {
  if (!parent.querySelector(".pad")) {
    const markup = `<canvas width="${SIZE}" height="${SIZE}" role="img"></canvas><button type="button">Clear</button>`;
    parent.append(Object.assign(document.createElement("div"), { className: "pad", innerHTML: markup }));
  }
  const canvas = parent.querySelector("canvas");
  const show = (code) => paint(canvas, (canvas.code = code), data.alphabet);
  const send = () => setTriggerValue("drawn", { code: (canvas.sent = canvas.code) });
  const point = (event) => {
    const box = canvas.getBoundingClientRect();
    return [(event.clientX - box.left) / box.width, (event.clientY - box.top) / box.height]
      .map((share) => data.alphabet[Math.round(Math.max(0, Math.min(1, share)) * (data.alphabet.length - 1))])
      .join("");
  };
  const add = (text) => canvas.code.length + text.length <= data.limit && show(canvas.code + text);
  canvas.ariaLabel = data.label;
  // An answer to an earlier stroke must not wipe out a later one.
  if (data.code === canvas.sent) canvas.sent = undefined;
  if (!canvas.drawing && canvas.sent === undefined) show(data.code);
  canvas.onpointerdown = (event) => {
    canvas.setPointerCapture(event.pointerId);
    canvas.drawing = true;
    add((canvas.code ? "." : "") + point(event));
  };
  canvas.onpointermove = (event) => canvas.drawing && !canvas.code.endsWith(point(event)) && add(point(event));
  canvas.onpointerup = canvas.onpointercancel = () => {
    if (canvas.drawing) send();
    canvas.drawing = false;
  };
  parent.querySelector("button").onclick = () => {
    show("");
    send();
  };
}
