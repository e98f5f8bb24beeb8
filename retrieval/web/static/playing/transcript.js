// A video's words by speaker, following the player.

import { link } from "../address.js";
import { get } from "../api.js";
import { h } from "../dom.js";
import { label } from "../faces.js";
import { clock } from "../format.js";
import { later } from "../later.js";

// After the user has scrolled it, it is left alone for this long.
const READING_MS = 4000;

/** A click on some words calls `playFrom` with their time. */
export function transcript(video, playFrom) {
  let lines = [];
  let current;
  let readUntil = 0;

  function turns(utterances) {
    const sections = [];
    lines = utterances.map(({ start, end, text, person }, n) => {
      const onclick = () => getSelection().isCollapsed && playFrom(start);
      const words = h("span", { onclick }, `${text} `);
      if (!n || person !== utterances[n - 1].person) {
        const speaker = video.lanes.find((lane) => lane.person === person);
        const who = speaker ? h("a", { href: link(`people/${person}`) }, label(speaker)) : "Unknown speaker";
        const when = h("button.quiet", { onclick: () => playFrom(start) }, clock(start));
        sections.push(h("div.turn", h("div.row", who, when), h("p", { dir: "auto" })));
      }
      sections.at(-1).lastChild.append(words);
      return { start, end, words };
    });
    return sections.length
      ? sections
      : h("p.muted", "There is no transcript: no subtitles or recognised speech.");
  }

  const node = later("section.transcript", get(`videos/${video.video_id}/transcript`).then(turns));
  node.ariaLabel = "Transcript";
  for (const scrolling of ["wheel", "touchmove"])
    node.addEventListener(scrolling, () => (readUntil = performance.now() + READING_MS), { passive: true });

  function moveTo(time) {
    const line = lines.findLast((each) => each.start <= time);
    if (!line || !node.isConnected) return current?.words.removeAttribute("aria-current");
    if (line !== current) {
      current?.words.removeAttribute("aria-current");
      if (performance.now() > readUntil) node.scrollTop = line.words.offsetTop - node.clientHeight / 3;
    }
    current = line;
    const mark = time < line.end ? "true" : null;
    if (line.words.ariaCurrent !== mark) line.words.ariaCurrent = mark;
  }

  return { node, moveTo };
}
