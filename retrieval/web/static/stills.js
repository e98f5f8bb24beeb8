// Pictures of a moment. A shot's thumbnail stands in at once, but it is from another moment, so it gets no box.

import { request, url } from "./api.js";
import { fill, h, icon, placed } from "./dom.js";
import { hitKey } from "./format.js";
import { settled } from "./later.js";
import { picture } from "./pictures.js";

// Each is decoded from its video, so they are fetched as they come into view, and leave the server free to play.
const AT_ONCE = 2;
// A few pages' worth is kept, so that they stay in place when a view is drawn again.
const MOST_KEPT = 240;

const kept = new Map();
const jobs = new WeakMap();
const queue = [];
let running = 0;

const watcher = new IntersectionObserver((entries) => {
  for (const { target } of entries.filter((entry) => entry.isIntersecting)) {
    queue.push(target);
    watcher.unobserve(target);
  }
  work();
});

function work() {
  while (running < AT_ONCE && queue.length) {
    const frame = queue.shift();
    if (!frame.isConnected) continue;
    running++;
    jobs
      .get(frame)()
      .finally(() => {
        running--;
        work();
      });
  }
}

async function fetchStill(address) {
  const blob = await (await request(address)).blob();
  if (!kept.has(address)) kept.set(address, URL.createObjectURL(blob));
  for (const old of [...kept.keys()].slice(0, -MOST_KEPT)) {
    URL.revokeObjectURL(kept.get(old));
    kept.delete(old);
  }
}

/** A video's own shape, fitted into the frame that all thumbnails share. */
export function thumbnail(video, image) {
  const shape = {
    aspectRatio: `${video.width} / ${video.height}`,
    [video.width / video.height > 16 / 9 ? "width" : "height"]: "100%",
  };
  return h(
    "span.frame",
    icon(video.width ? "film" : "voice"),
    video.width > 0 && h("span.still", { style: shape }, image),
  );
}

/** The frame at `time` with `box` on it. Until then `standIn`, and if there is none, what `otherwise` gives too. */
export function still(video, time, box, standIn, otherwise) {
  const frame = thumbnail(video, standIn);
  const address = url(`videos/${video.video_id}/still`, { time });
  const show = () => fill(frame.querySelector(".still"), h("img", { alt: "", src: kept.get(address) }), box);
  async function showOtherwise() {
    frame.append(otherwise?.() ?? "");
    await settled();
  }
  if (kept.has(address)) show();
  else if (video.width) {
    jobs.set(frame, () => fetchStill(address).then(show, showOtherwise));
    watcher.observe(frame);
  }
  return frame;
}

export const boxOn = (box, role) => box && h("i.box", { "data-role": role, style: placed(box) });

/** A hit's box belongs to its middle. Text that was searched for is shown while it is up. */
export function hitPicture(hit) {
  const standIn = picture("thumbnails", `${hit.video_id}-${hit.shot}`);
  const middle = (hit.start + hit.end) / 2;
  if (hit.shows && !hit.quotes.some(({ start, end }) => start <= middle && middle < end)) {
    const [{ start, end }] = hit.quotes;
    return still(hit, (Math.max(start, hit.start) + Math.min(end, hit.end)) / 2, null, standIn);
  }
  if (!hit.box && !hit.shows) return thumbnail(hit, standIn);
  const face = () => h("span.closeup", { "data-role": hit.role }, picture("closeups", hitKey(hit)));
  return still(hit, middle, boxOn(hit.box, hit.role), standIn, hit.box && face);
}
