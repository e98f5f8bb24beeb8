// Naming, merging, splitting and undoing, with the dialogs that ask for them.

import { reload } from "./address.js";
import { get, post } from "./api.js";
import { combobox } from "./combobox.js";
import { h, openDialog } from "./dom.js";
import { personLine } from "./faces.js";
import { fileName, nameOf } from "./format.js";
import { holdingKeys } from "./keys.js";
import { complain, toast } from "./notices.js";

// Where each edit of this visit was made, so that undoing it goes back there.
const places = [];

/** `change` makes the edit and resolves to what to say about it. */
function edit(change, failed = complain) {
  return holdingKeys(async () => {
    try {
      const place = location.hash.replace(/[?&]play=[\d-]+$/, "");
      const message = await change();
      places.push(place);
      document.querySelector("dialog.sheet")?.close();
      reload();
      toast(message, { action: h("button", { onclick: undo }, "Undo") });
    } catch (error) {
      failed(error);
    }
  });
}

export function name(person, text, aliases = [], failed) {
  return edit(async () => {
    const named = await post(`people/${person.person}/name`, { name: text, aliases });
    return `${nameOf(person)} is now ${named.name}.`;
  }, failed);
}

/** The other keeps their id and name, unless only `person` has a name. */
export function merge(person, other, failed) {
  const [kept, joined] = person.name && !other.name ? [person, other] : [other, person];
  return edit(async () => {
    await post(`people/${kept.person}/merge`, { others: [joined.person] });
    return `Merged ${nameOf(joined)} into ${nameOf(kept)}.`;
  }, failed);
}

/** Takes one hit, or without a number all of the hit's video, away from its person. */
export function split(hit, number) {
  return edit(async () => {
    const other = await post(`people/${hit.person}/split`, { video_id: hit.video_id, number });
    return `${number == null ? `In ${fileName(hit)}, this` : "That hit"} is no longer ${nameOf(hit)} but ${nameOf(other)}.`;
  });
}

export function undo() {
  return holdingKeys(async () => {
    try {
      const { kind, person, names } = await post("undo");
      reload(places.pop());
      toast(`Undid: ${[kind, person, names.join(", ")].filter(Boolean).join(" ")}.`);
    } catch (error) {
      complain(error);
    }
  });
}

/** A dialog about one person. `build(failed)` gives its fields, and what submitting them does. */
function ask(heading, person, verb, build) {
  const problem = h("p.problem", { role: "alert" });
  const { fields, submit } = build((error) => (problem.textContent = error.message));
  const onsubmit = (event) => {
    event.preventDefault();
    submit();
  };
  const buttons = h(
    "footer",
    h("button", { type: "button", onclick: () => dialog.close() }, "Cancel"),
    h("button.primary", verb),
  );
  const dialog = openDialog(
    "sheet",
    heading,
    h("form", { onsubmit }, h("h2", heading), h("div.line", personLine(person)), fields, problem, buttons),
  );
}

const mergeChoices = (person, others, failed) =>
  others
    .filter((other) => other.person !== person.person)
    .map((other) => ({
      content: [personLine(other), h("small.end", "Merge")],
      choose: () => merge(person, other, failed),
    }));

export function askName(person) {
  ask(person.name ? "Change the name" : "Who is this?", person, "Name", (failed) => {
    const input = h("input", {
      value: person.name,
      required: true,
      maxlength: 200,
      autofocus: true,
      onfocus: () => input.select(),
    });
    const alias = h("input", { maxlength: 200, placeholder: "Optional", autocomplete: "off" });
    const known = combobox(input, async (typed) =>
      mergeChoices(person, await get("completions", { typed }), failed),
    );
    return {
      fields: [h("label", "Name", input), known, h("label", "Also known as", alias)],
      submit: () => name(person, input.value, [alias.value.trim()].filter(Boolean), failed),
    };
  });
}

export function askMerge(person) {
  ask("Who is the same person?", person, "Merge", (failed) => {
    const input = h("input", { autofocus: true, maxlength: 200 });
    const find = async (typed) =>
      mergeChoices(
        person,
        typed
          ? await get("completions", { typed })
          : (await get(`people/${person.person}/suggestions`)).merges,
        failed,
      );

    /** Enter may come before the list does, and then counts only if one person fits. */
    async function submit() {
      const choices = input.value.trim() ? await find(input.value.trim()) : [];
      if (choices.length === 1) await choices[0].choose();
      else
        failed(
          new Error(choices.length ? "Choose one of these people." : "Nobody else has this name or id."),
        );
    }

    return {
      fields: [h("label", "Their name or id", input), combobox(input, find, { markFirst: true })],
      submit: () => holdingKeys(() => submit().catch(failed)),
    };
  });
}
