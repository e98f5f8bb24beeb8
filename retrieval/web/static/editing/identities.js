// The dialogs that ask who someone is.

import { get } from "../api.js";
import { combobox } from "../combobox.js";
import { h } from "../dom.js";
import { personLine } from "../faces.js";
import { counted, nameOf } from "../format.js";
import { holdingKeys } from "../keys.js";
import { describe, ignore, keeperOf, merge, name, unname } from "./edits.js";
import { ask } from "./sheet.js";

const line = (person) => h("div.line", personLine(person));
const field = (more) => h("input", { maxlength: 200, autocomplete: "off", ...more });

const mergeChoices = (person, others) =>
  others
    .filter((other) => other.person !== person.person)
    .map((other) => ({
      content: [personLine(other), h("small.end", "Merge")],
      choose: () => merge([other, person]),
    }));

export function askName(person) {
  const input = field({ value: person.name, required: true, autofocus: true, onfocus: () => input.select() });
  const alias = field({ placeholder: "Optional" });
  const known = combobox(input, async (typed) => mergeChoices(person, await get("completions", { typed })));
  const heading = person.name ? "Change the name" : "Who is this?";
  const fields = [line(person), h("label", "Name", input), known, h("label", "Also known as", alias)];
  ask(heading, fields, "Name", () => name(person, input.value, [alias.value.trim()].filter(Boolean)));
}

export function askDetails(person) {
  const aliases = h("textarea", { rows: 3, autofocus: true }, person.aliases.join("\n"));
  const description = field({ value: person.description, maxlength: 2000, autofocus: true });
  const authority = field({
    value: person.authority,
    maxlength: 2000,
    placeholder: "An address, as in Wikidata",
  });
  const changed = (input, was) => (input.value.trim() === (was ?? "") ? undefined : input.value.trim());

  function submit() {
    const typed = aliases.value.split("\n").map((each) => each.trim());
    const changes = {
      aliases: typed.filter((each) => each && !person.aliases.includes(each)),
      remove_aliases: person.aliases.filter((each) => !typed.includes(each)),
      description: changed(description, person.description),
      authority: changed(authority, person.authority),
    };
    if (
      Object.values(changes)
        .flat()
        .some((each) => each !== undefined)
    )
      describe(person, changes);
    else description.closest("dialog").close();
  }

  const fields = [
    person.name && h("label", "Also known as, one on each line", aliases),
    h("label", "Description", description),
    h("label", "Authority id", authority),
  ];
  ask("Details", [line(person), fields], "Save", submit);
}

export function askMerge(person) {
  const input = field({ autofocus: true });
  const suggested = async () => (await get(`people/${person.person}/suggestions`)).merges;
  const find = async (typed) =>
    mergeChoices(person, await (typed ? get("completions", { typed }) : suggested()));

  /** Enter may come before the list does, and then counts only if one person fits. */
  async function submit() {
    const choices = input.value.trim() ? await find(input.value.trim()) : [];
    if (choices.length === 1) return choices[0].choose();
    throw new Error(choices.length ? "Choose one of these people." : "Nobody else has this name or id.");
  }

  const fields = [
    line(person),
    h("label", "Their name or id", input),
    combobox(input, find, { markFirst: true }),
  ];
  const problem = ask("Who is the same person?", fields, "Merge", () =>
    holdingKeys(() => submit().catch((error) => (problem.textContent = error.message))),
  );
}

export function askMergeAll(people) {
  const outcome = h(
    "p.muted",
    `They all become ${nameOf(keeperOf(people))}. Any other names become aliases.`,
  );
  ask(`Are these ${people.length} one person?`, [people.map(line), outcome], "Merge", () => merge(people));
}

export function askIgnore(people) {
  const outcome = h("p.muted", "They are left out of lists, searches and reports, in later videos too.");
  const heading = `Ignore ${people.length > 1 ? counted(people.length, "person", "people") : "this person"}?`;
  ask(heading, [people.map(line), outcome], "Ignore", () => ignore(people));
}

export function askUnname(person) {
  const outcome = h(
    "p.muted",
    "Their aliases, description and id go too. No caption gives it to them again.",
  );
  ask("Is this name wrong?", [line(person), outcome], "Take the name off", () => unname(person));
}
