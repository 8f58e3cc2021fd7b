// Images on canvases.

/** @type {WeakMap<HTMLCanvasElement, Bitmap | undefined>} */
const painted = new WeakMap();

/**
 * @param {HTMLCanvasElement} canvas
 * @param {Bitmap | undefined} image
 */
export function paint(canvas, image) {
  if (painted.get(canvas) === image) return;
  painted.set(canvas, image);
  const { width, height } = image?.bitmap ?? canvas;
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const context = canvas.getContext("2d");
  context?.clearRect(0, 0, width, height);
  if (image) context?.drawImage(image.bitmap, 0, 0);
}

/**
 * Replace each image's data URL by its Bitmap. Decoding on arrival leaves only a copy to do during a drag.
 * @param {Record<string, { image?: any }>} updates
 */
export function decodeImages(updates) {
  const withImages = Object.values(updates).filter((update) => update.image);
  return Promise.all(
    withImages.map(async (update) => {
      const url = update.image;
      const text = atob(url.slice(url.indexOf(",") + 1));
      const bytes = new Uint8Array(text.length);
      for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
      update.image = { url, bitmap: await createImageBitmap(new Blob([bytes])) };
    }),
  );
}
