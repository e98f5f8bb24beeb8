// A lane for each person of a video, coloured by role.

import { link } from "../address.js";
import { h, iconButton, percent } from "../dom.js";
import { label, portrait, roleTag } from "../faces.js";
import { clock, dotted, duration, nameOf, ROLES } from "../format.js";

const TICK_STEPS = [1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 21600];
// About this many ticks are in view, and zooming stops with this much time in view.
const TICKS = 8;
const CLOSEST_SECONDS = 10;

/** A click calls `playFrom` with a time. `reveal` scrolls to the lane of the `chosen` person. */
export function timeline(video, chosen, playFrom) {
  const share = (seconds) => percent(seconds / video.seconds);
  const ruler = h("div.track");
  const playhead = h("i.playhead");
  let zoom = 1;

  const lane = (person) => {
    const bar = ([start, end, role]) =>
      h("i", {
        "data-role": role,
        "data-start": start,
        "data-end": end,
        title: dotted(nameOf(person), ROLES[role], `${clock(start)} to ${clock(end)}`),
        style: { left: share(start), width: share(end - start) },
      });
    const times = `${duration(person.screen_seconds)} seen · ${duration(person.speaking_seconds)} heard`;
    return h(
      person.person === chosen ? "div.lane.chosen" : "div.lane",
      h(
        "a.who",
        { href: link(`people/${person.person}`) },
        portrait(person),
        h("span.lines", label(person), h("small", times)),
      ),
      h("div.track", person.hits.map(bar)),
    );
  };

  function onclick({ target, clientX }) {
    const track = target.closest(".track")?.getBoundingClientRect();
    if (!track) return;
    const time = ((clientX - track.left) / track.width) * video.seconds;
    // A very short bar is drawn wider than it is, and a click on it means its hit.
    const { start = time, end = time } = target.dataset;
    playFrom(start <= time && time <= end ? time : Number(start));
  }

  const damage = ([start, end]) => h("i.lost", { style: { left: share(start), width: share(end - start) } });

  const sheet = h(
    "div.lanes",
    { onclick },
    h("div.lane.ruler", h("span.who"), ruler),
    video.lanes.map(lane),
    h("div.over", video.lost.map(damage), playhead),
  );
  const scroller = h("div.scroller", sheet);

  function setZoom(wanted) {
    zoom = Math.max(1, Math.min(wanted, video.seconds / CLOSEST_SECONDS));
    sheet.style.setProperty("--zoom", zoom);
    const step = TICK_STEPS.find((seconds) => seconds * TICKS * zoom >= video.seconds) ?? TICK_STEPS.at(-1);
    const ticks = Array.from({ length: Math.ceil(video.seconds / step) }, (_, n) => n * step);
    ruler.replaceChildren(...ticks.map((time) => h("small", { style: { left: share(time) } }, clock(time))));
    scroller.scrollLeft = playhead.offsetLeft - ruler.clientWidth / zoom / 2;
  }

  setZoom(1);
  const zooming = h(
    "div.row.end",
    iconButton("minus", "Zoom out", () => setZoom(zoom / 2)),
    iconButton("plus", "Zoom in", () => setZoom(zoom * 2)),
  );
  const legend = video.lost.length > 0 && h("span.role", h("i.lost"), "Not decoded");
  return {
    node: h(
      "section.timeline",
      { "aria-label": "Timeline" },
      h("div.row", Object.keys(ROLES).map(roleTag), legend, zooming),
      scroller,
    ),
    reveal: () =>
      (scroller.scrollTop = (sheet.querySelector(".chosen")?.offsetTop ?? 0) - scroller.clientHeight / 2),
    moveTo(time, playing) {
      playhead.style.left = share(time);
      const ahead = playing && zoom > 1 ? playhead.offsetLeft - scroller.scrollLeft : 0;
      if (ahead < 0 || ahead > ruler.clientWidth / zoom + 1) scroller.scrollLeft = playhead.offsetLeft;
    },
  };
}
