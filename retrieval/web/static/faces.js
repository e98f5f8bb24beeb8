// People as pictures.

import { h, icon } from "./dom.js";
import { carrying } from "./filters.js";
import { counted, dotted, nameOf, presence, ROLES } from "./format.js";
import { picture } from "./pictures.js";

export function portrait(person) {
  const onlyHeard = !person.screen_seconds && person.speaking_seconds;
  return h("span.portrait", icon(onlyHeard ? "voice" : "person"), picture("portraits", person.person));
}

export const roleTag = (role) => role && h("span.role", { "data-role": role }, h("i.dot"), ROLES[role]);

export const label = (person) =>
  h(person.name ? "bdi.name" : "bdi.name.unnamed", { title: nameOf(person) }, nameOf(person));

export const personCard = (person, note = presence(person)) =>
  h(
    "a.card",
    { href: carrying(`people/${person.person}`) },
    portrait(person),
    label(person),
    h("small", note),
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
