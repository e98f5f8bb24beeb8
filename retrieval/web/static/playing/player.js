// The picture with its marks and controls. A browser's own controls would show a stretch's time, not the video's.

import { note } from "../address.js";
import { fill, h, icon, iconButton } from "../dom.js";
import { clock } from "../format.js";
import { faceMarks } from "./marks.js";
import { picture } from "../pictures.js";
import { Tape } from "./tape.js";

// A hit ends at a cut, so playing stops this much earlier and leaves its own last frames on show.
const SHORT_OF_CUT = 0.08;
// Times are stored to the millisecond, which may fall just before the shot's first frame.
const PAST_CUT = 0.002;

// Browsers refuse to change the address many times a second.
const KEEP_SECONDS = 1;

let muted = false;

/**
 * Plays `start` to `end` of a video, from `at`. `onTime` hears the time at every frame of the display.
 * The address keeps the time under the name `keptAs`.
 */
export function player(video, { start, end, at = start, person, autoplay, keptAs, onTime }) {
  const element = Object.assign(h("video", { playsinline: true, preload: "auto" }), { muted });
  const tape = new Tape(element, video, end, fail);
  const marks = faceMarks(video, person);
  const last = Math.max(start + PAST_CUT, end - SHORT_OF_CUT);

  const shape = video.width ? video.width / video.height : 16 / 9;
  // A shot's thumbnail stands in until the video has opened, and for as long as it is offline.
  const poster = h("div");
  // The last frame of one stretch stays on show while the next one opens.
  const held = h("canvas");
  element.addEventListener("pause", () => {
    [held.width, held.height] = [element.videoWidth, element.videoHeight];
    held.getContext("2d").drawImage(element, 0, 0);
  });
  const screen = h(
    "div.screen",
    { onclick: toggle },
    video.width ? [poster, held, element, marks.layer] : icon("voice"),
    marks.strip,
  );
  screen.style.setProperty("--shape", shape);
  const playButton = iconButton("play", "Play or pause", toggle, " ");
  const soundButton = iconButton(muted ? "muted" : "sound", "Sound on or off", () => {
    element.muted = muted = !muted;
    fill(soundButton, icon(muted ? "muted" : "sound"));
  });
  const enlarge = () => (document.fullscreenElement ? document.exitFullscreen() : node.requestFullscreen());
  let dragging = false;
  const slider = h("input", {
    type: "range",
    min: start,
    max: end,
    step: "any",
    "aria-label": "Time",
    oninput: () => (dragging = true),
    onchange: release,
  });
  const readout = h("output");
  const controls = h(
    "div.controls",
    playButton,
    slider,
    readout,
    soundButton,
    iconButton("full", "Full screen", enlarge, "f"),
  );
  const problem = h("p.fault", { role: "alert" });
  const node = h("div.player", screen, problem, controls);

  function seek(wanted) {
    const time = Math.min(last, Math.max(start, wanted) + PAST_CUT);
    if (!element.src) fill(poster, picture(`posters?time=${time}`, video.video_id));
    fill(problem);
    tape.seek(time);
  }

  function release() {
    dragging = false;
    seek(slider.valueAsNumber);
  }

  function toggle() {
    if (tape.playing) return tape.pause();
    if (tape.time >= last || (element.ended && !tape.waiting)) seek(start);
    else if (problem.textContent) seek(tape.time);
    tape.play();
  }

  function fail(error) {
    tape.pause();
    fill(problem, icon("warning"), error.message);
  }

  let frame;
  let kept = Math.min(last, Math.max(start, at));
  function tick() {
    frame = requestAnimationFrame(tick);
    if (tape.playing && tape.time >= last) tape.pause();
    if (!dragging) slider.value = tape.time;
    if (node.classList.contains("playing") !== tape.playing)
      fill(playButton, icon(tape.playing ? "pause" : "play"));
    node.classList.toggle("playing", tape.playing);
    node.classList.toggle("waiting", tape.waiting && !problem.textContent);
    const text = `${clock(slider.valueAsNumber)} / ${clock(end)}`;
    if (readout.value !== text) readout.value = slider.ariaValueText = text;
    // Until the video has opened, the picture is a thumbnail from some other moment.
    marks.update(Math.min(tape.time, last), !tape.waiting);
    const moved = Math.abs(tape.time - kept) >= (tape.playing ? KEEP_SECONDS : SHORT_OF_CUT);
    // While a view is on its way, the address is already that view's.
    if (moved && !document.querySelector("main[aria-busy]"))
      note({ [keptAs]: (kept = tape.time).toFixed(2) });
    onTime?.(tape.time, tape.playing);
  }

  // Frames are not drawn in a hidden tab, but playing must still stop.
  element.addEventListener("timeupdate", () => tape.time >= last && tape.pause());
  seek(at);
  if (autoplay) tape.play();
  frame = requestAnimationFrame(tick);
  return {
    node,
    skip: (seconds) => seek(tape.time + seconds),
    playFrom(time) {
      seek(time);
      tape.play();
    },
    stop() {
      cancelAnimationFrame(frame);
      tape.eject();
    },
  };
}
