// Pictures from the library. All that a view asks for at once are fetched together.

import { get } from "./api.js";
import { h } from "./dom.js";
import { awaited } from "./later.js";

// Keeps the request's address short.
const MOST_AT_ONCE = 120;

const batches = new Map();

/** An image that goes away if there is none, to leave the symbol behind it showing. */
export function picture(route, key) {
  if (!(batches.get(route)?.length < MOST_AT_ONCE)) {
    const batch = [];
    batches.set(route, batch);
    const sent = Promise.resolve().then(() => {
      batches.delete(route);
      return load(route, batch);
    });
    awaited(sent);
  }
  const image = h("img", { alt: "", onerror: () => image.remove() });
  batches.get(route).push({ key, image });
  return image;
}

async function load(route, batch) {
  const addresses = await get(route, { of: batch.map(({ key }) => key) }).catch(() => []);
  batch.forEach(({ image }, n) => (addresses[n] ? (image.src = addresses[n]) : image.remove()));
}
