// The head of a person's page, which the review queue shares: who they are, why, and what can be said of them.

import { button, h, icon, keyButton } from "./dom.js";
import { unignore } from "./editing/edits.js";
import { askDetails, askIgnore, askMerge, askName, askUnname } from "./editing/identities.js";
import { label, portrait } from "./faces.js";
import { counted, dotted, duration, sure } from "./format.js";
import { placeLink, SOURCES, suggestions } from "./suggestions.js";

const reading = (person, { name, source, video, time, confidence }) =>
  h(
    "li",
    icon("check"),
    h(
      "span",
      `${SOURCES[source] ?? source} `,
      h("q", name),
      video && [" in ", placeLink(person, video, time), ` · ${sure(confidence)}`],
    ),
  );

const authority = (id) =>
  h("p.muted", /^https?:\/\//i.test(id) ? h("a", { href: id, target: "_blank", rel: "noreferrer" }, id) : id);

function actions(person) {
  const naming = keyButton(person.name ? "Rename" : "Name", "n", () => askName(person), "pen");
  naming.classList.toggle("primary", !person.name);
  return [
    naming,
    keyButton("Merge", "m", () => askMerge(person), "merge"),
    keyButton("Details", "e", () => askDetails(person)),
    person.name && button("Wrong name", () => askUnname(person)),
    person.ignored
      ? button("Stop ignoring", () => unignore(person))
      : keyButton("Ignore", "i", () => askIgnore([person]), "hide"),
  ];
}

/** `isScoped` says that their times are only those within the filters. */
export function profile(person, { isScoped, buttons } = {}) {
  const [unseen, unheard] = isScoped ? ["Not seen", "not heard"] : ["Never seen", "Never heard"];
  const facts = dotted(
    person.screen_seconds ? `${duration(person.screen_seconds)} on screen` : unseen,
    person.speaking_seconds ? `${duration(person.speaking_seconds)} speaking` : unheard,
    `${counted(person.videos, "video")}${isScoped ? " within these filters" : ""}`,
    person.name && person.person,
  );
  const about = dotted(
    person.description,
    person.aliases.length && `Also known as ${person.aliases.join(", ")}`,
  );
  const evidence = person.readings.map((each) => reading(person, each));
  return [
    h(
      "div.profile",
      portrait(person),
      h(
        "div.about",
        h("h1", label(person), person.ignored && h("span.badge", "Ignored")),
        about && h("p", about),
        h("p.muted.facts", facts),
        person.authority && authority(person.authority),
        h("ul.evidence", { "aria-label": "Evidence for the name" }, evidence),
      ),
      h("div.row", actions(person), buttons),
    ),
    suggestions(person),
  ];
}
