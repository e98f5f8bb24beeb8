// Boxes that follow the faces while a video plays.

import { get } from "./api.js";
import { fill, h, placed } from "./dom.js";
import { nameOf } from "./format.js";

// Faces are fetched for this long at a time, and the next lot this far ahead.
const WINDOW_SECONDS = 120;
const AHEAD_SECONDS = 10;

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

/** With `person`, the others are marked only faintly. Returns the layer and the function that updates it. */
export function faceMarks(video, person) {
  const layer = h("div.marks");
  const windows = new Map();
  let shown = [];

  function facesAround(time) {
    const start = Math.floor(time / WINDOW_SECONDS) * WINDOW_SECONDS;
    if (!windows.has(start)) {
      windows.set(start, []);
      const keep = (faces) => windows.set(start, faces);
      // The video is worth seeing without its marks, and a server that is gone shows in the player.
      get(`videos/${video.video_id}/faces`, { start, end: start + WINDOW_SECONDS }).then(keep, () => {});
    }
    return windows.get(start);
  }

  const mark = (face) =>
    h(
      person && face.person !== person ? "i.box.other" : "i.box",
      { "data-role": face.role },
      h("bdi", nameOf(face)),
    );

  function update(time) {
    const faces = facesAround(time).filter((face) => face.start <= time && time < face.end);
    facesAround(time + AHEAD_SECONDS);
    if (faces.length !== shown.length || faces.some((face, n) => face !== shown[n]))
      fill(layer, faces.map(mark));
    shown = faces;
    faces.forEach((face, n) => Object.assign(layer.children[n].style, placed(boxAt(face.path, time))));
  }

  return { layer, update };
}
