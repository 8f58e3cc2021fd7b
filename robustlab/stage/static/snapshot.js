// The stage as a picture: a copy of it is drawn by the browser inside an SVG image.

import { element } from "./dom.js";

/** The stage's CSS with its typeface inside it, for a picture or another window. */
export async function stageStyle() {
  const { sheet } = /** @type {HTMLStyleElement} */ (document.getElementById("stage-style"));
  const css = [...(sheet?.cssRules ?? [])].map((rule) => rule.cssText).join("");
  const file = css.match(/url\("([^"]+\.woff2)"\)/)?.[1];
  const font = file && (await fetch(new URL(file, sheet?.href ?? "")).catch(() => null));
  if (!file || !font) return css;
  const reader = new FileReader();
  reader.readAsDataURL(await font.blob());
  await new Promise((done) => reader.addEventListener("loadend", done));
  return css.replace(file, String(reader.result));
}

/** @param {HTMLElement} root */
export async function snapshot(root, { scale = 2, type = "image/png" } = {}) {
  const { clientWidth: width, clientHeight: height } = root;
  const copy = /** @type {HTMLElement} */ (root.cloneNode(true));
  const canvases = root.querySelectorAll("canvas");
  copy.querySelectorAll("canvas").forEach((canvas, i) => {
    const image = Object.assign(element("img", canvas.className), { src: canvases[i].toDataURL() });
    image.style.cssText = canvas.style.cssText;
    canvas.replaceWith(image);
  });
  copy.querySelector("input")?.setAttribute("value", root.querySelector("input")?.value ?? "");
  copy.classList.add("still");
  copy.style.cssText = `width:${width}px;height:${height}px;font-size:${getComputedStyle(root).fontSize}`;
  element("style", "", copy, await stageStyle());
  const margin = 12;
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}">
    <foreignObject width="100%" height="100%">${new XMLSerializer().serializeToString(copy)}</foreignObject></svg>`;
  const image = Object.assign(new Image(), { src: `data:image/svg+xml,${encodeURIComponent(svg)}` });
  await image.decode();
  const canvas = element("canvas");
  Object.assign(canvas, { width: scale * (width + 2 * margin), height: scale * (height + 2 * margin) });
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  context.fillStyle = getComputedStyle(root).backgroundColor;
  context.fillRect(0, 0, canvas.width, canvas.height);
  context.drawImage(image, scale * margin, scale * margin, scale * width, scale * height);
  return canvas.toDataURL(type, 0.9);
}
