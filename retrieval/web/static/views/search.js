// What a typed name, a phrase or a photo finds.

import { link } from "../address.js";
import { get } from "../api.js";
import { h, icon } from "../dom.js";
import { personCard, personLine } from "../faces.js";
import { hitList } from "../hits.js";
import { state } from "../notices.js";

// More namesakes than this are told apart by the names under their hits.
const MOST_NAMESAKES = 8;

const peopleWith = (ids) =>
  Promise.all(ids.slice(0, MOST_NAMESAKES).map((id) => get(`people/${encodeURIComponent(id)}`)));

async function photoResult(ids) {
  const title = "People like the photo";
  if (ids === "nobody") {
    const why = "Only a sure match counts, and videos indexed with the classic kit are not searched.";
    return { title, body: state("camera", "Nobody in the library looks like this", why) };
  }
  return {
    title,
    body: [
      h("div.title", h("h1", title)),
      h("div.gallery", (await peopleWith(ids.split(","))).map(personCard)),
    ],
  };
}

async function nobody(who, choices) {
  const starting = await get("completions", { typed: who });
  const spellings = choices
    .filter((name) => !starting.some((person) => person.name === name))
    .slice(0, MOST_NAMESAKES);
  const offered = starting.length + spellings.length > 0;
  return state(
    "search",
    offered ? `Who do you mean by “${who}”?` : `Nobody is called “${who}”`,
    h("div.gallery", starting.map(personCard)),
    h(
      "div.row",
      spellings.map((name) => h("a.button.chip", { href: link("search", { who: name }) }, name)),
    ),
    h(
      "a.button",
      { href: link("search", { says: who }) },
      icon("words"),
      "Look for these words in the subtitles",
    ),
  );
}

export async function searchView({ params }) {
  if (params.has("like")) return photoResult(params.get("like"));
  const [who, says] = [params.get("who"), params.get("says")];
  const title = says ? `${who ?? "Someone"} says “${says}”` : `Hits for “${who ?? ""}”`;
  try {
    const list = await hitList({ who, says }, params, false);
    const people = says ? [] : await peopleWith([...new Set(list.hits.map((hit) => hit.person))]);
    const links = people.map((person) =>
      h("a.button", { href: link(`people/${person.person}`) }, personLine(person)),
    );
    return {
      title,
      hits: list.hits,
      body: [h("div.title", h("h1", title)), h("div.suggestions", links), list.body],
    };
  } catch (error) {
    if (error.status !== 404 || !who) throw error;
    return { title, body: await nobody(who, error.choices) };
  }
}
