// One video: the player above a timeline of its people.

import { altered } from "../address.js";
import { get } from "../api.js";
import { h, shortcut } from "../dom.js";
import { videoDownloads } from "../downloads.js";
import { broadcast, clock, counted, dotted, duration, fileName } from "../format.js";
import { state } from "../notices.js";
import { player } from "../player.js";
import { timeline } from "../timeline.js";

const SKIP_SECONDS = 5;

export async function videoView({ id, params }) {
  const video = await get(`videos/${id}`);
  const person = params.get("person");
  const lanes = timeline(video, person, (time) => screen.playFrom(time));
  let wasPlaying = false;

  function onTime(time, playing) {
    lanes.moveTo(time, playing);
    // The address keeps the moment at which the video was paused.
    if (wasPlaying && !playing) history.replaceState(null, "", altered({ t: time.toFixed(2) }));
    wasPlaying = playing;
  }

  const at = Number(params.get("t")) || 0;
  const screen = player(video, { start: 0, end: video.seconds, at, person, onTime });
  const facts = dotted(
    broadcast(video),
    duration(video.seconds),
    counted(video.lanes.length, "person", "people"),
    `${video.kit} kit`,
  );
  const damage = video.lost.map(([start, end]) => `${clock(start)} to ${clock(end)}`).join(", ");
  return {
    title: fileName(video),
    enter: lanes.reveal,
    leave: screen.stop,
    body: [
      h(
        "div.title",
        h("h1", { title: video.video }, fileName(video)),
        h("p.muted", facts),
        h("div.end", videoDownloads(video)),
      ),
      damage && h("p.problem", `Damaged: nothing could be decoded from ${damage}.`),
      screen.node,
      shortcut("arrowleft", () => screen.skip(-SKIP_SECONDS)),
      shortcut("arrowright", () => screen.skip(SKIP_SECONDS)),
      video.lanes.length ? lanes.node : state("person", "Nobody was found in this video"),
    ],
  };
}
