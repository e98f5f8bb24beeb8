// The parts of a view that come after it is painted.

import { fill, h } from "./dom.js";

const pending = new Set();

export function awaited(promise) {
  pending.add(promise);
  promise.finally(() => pending.delete(promise));
}

/** Resolves once all such parts have come. */
export async function settled() {
  while (pending.size) await Promise.allSettled(pending);
}

/** An element that is filled with what `content` resolves to, or with why it failed. */
export function later(selector, content) {
  const node = h(selector, { "aria-busy": "true" });
  const told = content.catch((error) => h("p.problem", error.message));
  awaited(told.then((children) => fill(node, children).removeAttribute("aria-busy")));
  return node;
}
