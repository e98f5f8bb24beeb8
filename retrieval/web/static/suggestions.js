// What someone might be called, with the caption or the words that say so, and who else they might be.

import { link } from "./address.js";
import { get, knownState } from "./api.js";
import { h, keyButton } from "./dom.js";
import { merge, name } from "./editing/edits.js";
import { personLine } from "./faces.js";
import { clock, fileName, sure } from "./format.js";
import { later } from "./later.js";
import { picture } from "./pictures.js";
import { boxOn, still } from "./stills.js";

export const SOURCES = {
  user: "Named by a user as",
  enrolment: "Enrolled from photos or clips as",
  caption: "A caption reads",
  speakers: "A speaker file says",
  subtitles: "The subtitles say",
  speech: "Someone says",
};

export const placeLink = (person, video, time) =>
  h(
    "a",
    { href: link(`videos/${video.video_id}`, { t: time, person: person.person }) },
    `${fileName(video)} at ${clock(time)}`,
  );

function why(person, { name: text, source, video, time, end, box, words, confidence }) {
  const middle = (time + end) / 2;
  return [
    source === "caption" &&
      still(video, middle, boxOn(box), picture(`posters?time=${middle}`, video.video_id)),
    h("p", `${SOURCES[source] ?? source} `, h("q", words ?? text), [
      " in ",
      placeLink(person, video, time),
      ` · ${sure(confidence)}`,
    ]),
  ];
}

let latest = {};

/** A change of filter or page does not search the library again. */
function suggestionsFor({ person }) {
  const key = `${person} ${knownState()}`;
  if (key !== latest.key || !document.querySelector(".profile")) {
    latest = { key, answer: get(`people/${person}/suggestions`) };
    latest.answer.catch(() => (latest = {}));
  }
  return latest.answer;
}

/** Fills in when it is ready, since it takes a search of the library. */
export function suggestions(person) {
  function offers({ names, sources, merges }) {
    const named = names.map((text, n) => {
      const source = sources.find((each) => each.name === text);
      const content = h("span.lines", h("small", "Perhaps called"), h("bdi.name", text));
      return h(
        "div.offer",
        keyButton(content, String(n + 1), () => name(person, text)),
        source && why(person, source),
      );
    });
    const alike = merges.map((other, n) =>
      keyButton([h("small", "Same as"), personLine(other)], String(names.length + n + 1), () =>
        merge([other, person]),
      ),
    );
    return [named, alike];
  }

  return later("div.suggestions", suggestionsFor(person).then(offers));
}
