// One video: the player and the transcript, above a timeline of its people.

import { get } from "../api.js";
import { h, shortcut } from "../dom.js";
import { videoDownloads } from "../downloads.js";
import { broadcast, clock, counted, dotted, duration, fileName } from "../format.js";
import { state } from "../notices.js";
import { player } from "../playing/player.js";
import { timeline } from "../playing/timeline.js";
import { transcript } from "../playing/transcript.js";

const SKIP_SECONDS = 5;

export async function videoView({ id, params }) {
  const video = await get(`videos/${id}`);
  const person = params.get("person");
  const lanes = timeline(video, person, (time) => screen.playFrom(time));
  const words = transcript(video, (time) => screen.playFrom(time));

  function onTime(time, playing) {
    lanes.moveTo(time, playing);
    words.moveTo(time);
  }

  const at = Number(params.get("t")) || 0;
  const screen = player(video, { start: 0, end: video.seconds, at, person, keptAs: "t", onTime });
  const facts = dotted(
    broadcast(video),
    duration(video.seconds),
    counted(video.lanes.length, "person", "people"),
    `${video.kit} kit`,
  );
  const damage = video.lost.map(([start, end]) => `${clock(start)} to ${clock(end)}`).join(", ");
  return {
    title: fileName(video),
    facts: video,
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
      h("div.watching", screen.node, words.node),
      shortcut("arrowleft", () => screen.skip(-SKIP_SECONDS)),
      shortcut("arrowright", () => screen.skip(SKIP_SECONDS)),
      video.lanes.length ? lanes.node : state("person", "Nobody was found in this video"),
    ],
  };
}
