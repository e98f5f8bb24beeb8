// Boxes that follow the faces while a video plays, and the names of those who are only heard.

import { get } from "../api.js";
import { fill, h, icon, placed } from "../dom.js";
import { nameOf } from "../format.js";

// Faces are fetched for this long at a time, and the next lot this far ahead.
const WINDOW_SECONDS = 120;
const AHEAD_SECONDS = 10;
const RETRY_MS = 1500;
const GAP_PIXELS = 3;

/** The box at `time`, between the two nearest points of a path. */
function boxAt(path, time) {
  const next = Math.max(
    1,
    path.findIndex(([at]) => at >= time),
  );
  const [[from, ...before], [to, ...after]] = [path[next - 1], path[next]];
  const share = (time - from) / (to - from || 1);
  return before.map((side, n) => side + (after[n] - side) * share);
}

/** Put each name under its box, or else as near as it can be without covering another or leaving the picture. */
function arrange(layer) {
  const room = layer.getBoundingClientRect();
  const taken = [];
  const sizes = [...layer.children].map((box) => [box, box.firstChild].map((n) => n.getBoundingClientRect()));
  sizes.forEach(([box, { width, height }], n) => {
    const x = Math.max(room.left, Math.min(box.left + (box.width - width) / 2, room.right - width));
    const step = height + GAP_PIXELS;
    const rows = sizes.flatMap((_, k) => [box.bottom + GAP_PIXELS + k * step, box.top - (k + 1) * step]);
    const inside = rows.map((y) => Math.max(room.top, Math.min(y, room.bottom - height)));
    const isFree = (y) =>
      taken.every((at) => x >= at.right || at.x >= x + width || Math.abs(at.y - y) >= height);
    const y = inside.find(isFree) ?? inside[0];
    taken.push({ x, y, right: x + width });
    layer.children[n].firstChild.style.translate = `${x - box.left}px ${y - box.top}px`;
  });
}

/**
 * With `person`, the others are marked only faintly. Returns the `layer` of boxes, the `strip` that says who is
 * only heard, and the function that updates both.
 */
export function faceMarks(video, person) {
  const layer = h("div.marks");
  const strip = h("div.heard");
  const damage = h("span", icon("warning"), "Damaged here, so nobody is marked");
  const windows = new Map();
  let shown = [];
  let drawn;

  function facesAround(time) {
    const start = Math.floor(time / WINDOW_SECONDS) * WINDOW_SECONDS;
    if (!windows.has(start)) {
      windows.set(start, []);
      get(`videos/${video.video_id}/faces`, { start, end: start + WINDOW_SECONDS, unseen: true }).then(
        (faces) => windows.set(start, faces),
        () => setTimeout(() => windows.delete(start), RETRY_MS),
      );
    }
    return windows.get(start);
  }

  const mark = (face) =>
    h(
      person && face.person !== person ? "i.box.other" : "i.box",
      { "data-role": face.role },
      h("bdi", nameOf(face)),
    );
  const voice = (each) => h("span", { "data-role": each.role }, icon("voice"), h("bdi", nameOf(each)));

  /** Without `isOnShow`, the picture is not that of `time`. */
  function update(time, isOnShow) {
    // Each decoder makes something else of a damaged stretch, so the picture is not the one that was analysed.
    const isLost = video.lost.some(([start, end]) => start <= time && time < end);
    const now = facesAround(time).filter((each) => each.start <= time && time < each.end && !isLost);
    const faces = now.filter((each) => each.path.length && isOnShow);
    const voices = now.filter((each) => !each.path.length);
    facesAround(time + AHEAD_SECONDS);
    const wanted = [...faces, ...voices, isLost];
    if (wanted.length !== shown.length || wanted.some((each, n) => each !== shown[n])) {
      fill(layer, faces.map(mark));
      fill(strip, voices.map(voice), isLost && damage);
    } else if (drawn === `${time} ${layer.clientWidth}`) return;
    [shown, drawn] = [wanted, `${time} ${layer.clientWidth}`];
    faces.forEach((face, n) => Object.assign(layer.children[n].style, placed(boxAt(face.path, time))));
    arrange(layer);
  }

  return { layer, strip, update };
}
