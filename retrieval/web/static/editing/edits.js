// The edits. Each carries what the page saw, and the server refuses it if that no longer holds.

import { reload, viewAddress } from "../address.js";
import { post } from "../api.js";
import { button } from "../dom.js";
import { counted, fileName, nameOf, ROLES } from "../format.js";
import { toast } from "../notices.js";
import { saving } from "./saving.js";

// This tab's own edits, latest last, each with where it was made. They outlast a reload.
const ownEdits = () => JSON.parse(sessionStorage.edits ?? "[]");
const keep = (edits) => (sessionStorage.edits = JSON.stringify(edits));
const drop = (edit) => keep(ownEdits().filter((each) => each.edit !== edit));

/** The edit is about the first of `people`. `told` words the server's answer. */
function edit(verb, people, content, told) {
  const address = viewAddress();
  const seen = people.map(({ person, name, revision }) => ({ person, name, revision }));
  return saving(async () => {
    const answer = await post(`people/${seen[0].person}/${verb}`, { ...content, seen });
    const own = { edit: answer.edit.edit, made: answer.edit.made, address, message: told(answer) };
    keep([...ownEdits(), own]);
    return () => {
      reload({ done: true });
      toast(own.message, { action: button("Undo", () => undo(own)) });
    };
  });
}

const ids = (people) => people.map((each) => each.person);
const some = (people) => (people.length > 1 ? counted(people.length, "person", "people") : nameOf(people[0]));
const placeOf = ({ video_id, number, start, end, role }) => ({ video_id, number, start, end, role });

export const name = (person, text, aliases = []) =>
  edit("name", [person], { name: text, aliases }, (now) => `${nameOf(person)} is now ${now.name}.`);

export const describe = (person, changes) =>
  edit("name", [person], changes, () => `Changed the details of ${nameOf(person)}.`);

export const unname = (person) =>
  edit("unname", [person], {}, (now) => `${person.name} is now ${nameOf(now)}.`);

export const ignore = (people) =>
  edit("ignore", people, { others: ids(people.slice(1)) }, () => `Ignored ${some(people)}.`);

/** Who keeps their id and name in a merge: the first who has a name, or else the first. */
export const keeperOf = (people) => people.find((each) => each.name) ?? people[0];

export function merge(people) {
  const kept = keeperOf(people);
  const others = people.filter((each) => each !== kept);
  const told = () => `Merged ${some(others)} into ${nameOf(kept)}.`;
  return edit("merge", [kept, ...others], { others: ids(others) }, told);
}

export const splitHit = (hit) =>
  edit("split", [hit], placeOf(hit), (now) => `That hit is no longer ${nameOf(hit)} but ${nameOf(now)}.`);

export function splitVideo(hit) {
  const told = (now) => `In ${fileName(hit)}, this is no longer ${nameOf(hit)} but ${nameOf(now)}.`;
  return edit("split", [hit], { video_id: hit.video_id }, told);
}

export const recast = (hit, to) =>
  edit(
    "role",
    [hit],
    { ...placeOf(hit), to },
    () => `${nameOf(hit)} is now ${ROLES[to].toLowerCase()} there.`,
  );

export const unignore = (person) => edit("unignore", [person], {}, () => `${nameOf(person)} is shown again.`);

/** Takes back one of this tab's edits, and never a colleague's. */
export function undo(own = ownEdits().at(-1)) {
  if (!own) return toast("You have made no edit here to undo.");
  return saving(async () => {
    // One that the server refuses is dropped too, or it would bar the way to those before it.
    await post("undo", { edit: own.edit, made: own.made }).catch((error) => {
      if (error.status) drop(own.edit);
      throw error;
    });
    drop(own.edit);
    return () => {
      reload({ address: own.address });
      toast(`Undid: ${own.message}`);
    };
  });
}
