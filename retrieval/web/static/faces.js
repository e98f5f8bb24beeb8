// People as pictures.

import { link } from "./address.js";
import { h, icon } from "./dom.js";
import { counted, dotted, nameOf, presence } from "./format.js";
import { picture } from "./pictures.js";

export function portrait(person) {
  const seen = person.screen_seconds > 0;
  return h("span.portrait", icon(seen ? "person" : "voice"), seen && picture("portraits", person.person));
}

export const label = (person) =>
  h(person.name ? "bdi.name" : "bdi.name.unnamed", { title: nameOf(person) }, nameOf(person));

export const personCard = (person) =>
  h(
    "a.card",
    { href: link(`people/${person.person}`) },
    portrait(person),
    label(person),
    h("small", presence(person)),
  );

/** The inside of one line of a list. */
export const personLine = (person) => [
  portrait(person),
  h(
    "span.lines",
    label(person),
    h("small", dotted(presence(person), counted(person.videos, "video"), person.description)),
  ),
];
