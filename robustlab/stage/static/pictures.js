// Images on canvases.

function paint(canvas, image) {
  if (canvas.image === image) return;
  canvas.image = image;
  const { width, height } = image?.bitmap ?? canvas;
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const context = canvas.getContext("2d");
  context.clearRect(0, 0, width, height);
  if (image) context.drawImage(image.bitmap, 0, 0);
}

// Decoding on arrival leaves only a copy to do during a drag.
function decodeImages(updates) {
  const decode = async (update) => {
    const url = update.image;
    const text = atob(url.slice(url.indexOf(",") + 1));
    const bytes = new Uint8Array(text.length);
    for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
    update.image = { url, bitmap: await createImageBitmap(new Blob([bytes])) };
  };
  return Promise.all(Object.values(updates).filter((update) => update.image).map(decode));
}
