// The head of a person's page, which the review queue shares: who they are, why, and what else they might be.

import { link } from "./address.js";
import { get } from "./api.js";
import { fill, h, icon, keyButton } from "./dom.js";
import { askMerge, askName, merge, name } from "./edits.js";
import { label, personLine, portrait } from "./faces.js";
import { clock, counted, dotted, duration, fileName, sure } from "./format.js";
import { complain } from "./notices.js";

const SOURCES = {
  user: "Named by a user as",
  enrolment: "Enrolled from photos or clips as",
  caption: "A caption reads",
  speakers: "A speaker file says",
  subtitles: "The subtitles say",
};

function reading(person, { name: text, source, video, time, confidence }) {
  const place =
    video &&
    h(
      "a",
      { href: link(`videos/${video.video_id}`, { t: time, person: person.person }) },
      `${fileName(video)} at ${clock(time)}`,
    );
  return h(
    "li",
    icon("check"),
    h(
      "span",
      `${SOURCES[source] ?? source} `,
      h("q", text),
      video && [" in ", place, ` · ${sure(confidence)}`],
    ),
  );
}

/** Fills in when it is ready, since it takes a search of the library. */
function suggestions(person) {
  const list = h("div.suggestions", { "aria-busy": "true" });
  get(`people/${person.person}/suggestions`)
    .then(({ names, merges }) => {
      const offers = [
        ...names.map((text) => [
          h("span.lines", h("small", "Perhaps called"), h("bdi.name", text)),
          () => name(person, text),
        ]),
        ...merges.map((other) => [[h("small", "Same as"), personLine(other)], () => merge(person, other)]),
      ];
      fill(
        list,
        offers.map(([content, accept], n) => keyButton(content, String(n + 1), accept)),
      );
    }, complain)
    .finally(() => list.removeAttribute("aria-busy"));
  return list;
}

export function profile(person, ...moreButtons) {
  const facts = dotted(
    person.screen_seconds ? `${duration(person.screen_seconds)} on screen` : "Never seen",
    person.speaking_seconds ? `${duration(person.speaking_seconds)} speaking` : "Never heard",
    counted(person.videos, "video"),
    person.name && person.person,
  );
  const about = dotted(
    person.description,
    person.aliases.length && `Also known as ${person.aliases.join(", ")}`,
  );
  const naming = keyButton(person.name ? "Rename" : "Name", "n", () => askName(person), "pen");
  naming.classList.toggle("primary", !person.name);
  return [
    h(
      "div.profile",
      portrait(person),
      h(
        "div.about",
        h("h1", label(person)),
        about && h("p", about),
        h("p.muted", facts),
        h(
          "ul.evidence",
          { "aria-label": "Evidence for the name" },
          person.readings.map((each) => reading(person, each)),
        ),
      ),
      h(
        "div.row",
        naming,
        keyButton("Merge", "m", () => askMerge(person), "merge"),
        moreButtons,
      ),
    ),
    suggestions(person),
  ];
}
