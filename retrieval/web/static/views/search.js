// What typed words find: everything at once, or the hits of a name, of words that are said or of text.

import { link } from "../address.js";
import { get } from "../api.js";
import { h, icon } from "../dom.js";
import { personCard, personLine } from "../faces.js";
import { carrying } from "../filters.js";
import { fileName, hitKey, nameOf } from "../format.js";
import { hitArrows, hitCard, hitList } from "../hits.js";
import { state } from "../notices.js";
import { videoCard } from "./videos.js";

// More namesakes than this are told apart by the names under their hits.
const MOST_NAMESAKES = 8;
// Of each kind, when all kinds are searched at once.
const GLIMPSE = 12;

const getPerson = (id) => get(`people/${encodeURIComponent(id)}`);
const spellingChips = (names, parameter) =>
  h(
    "div.row",
    names.map((name) => h("a.button.chip", { href: link("search", { [parameter]: name }) }, name)),
  );

/** Whoever has this authority id or is spelt nearly so, for when no name holds the typed words. */
const lookUp = (typed) =>
  get("hits", { who: typed, limit: 1 }).then(
    async ({ items }) => ({
      people: await Promise.all(items.map((hit) => getPerson(hit.person))),
      spellings: [],
    }),
    (error) => ({ people: [], spellings: error.choices?.slice(0, MOST_NAMESAKES) ?? [] }),
  );

async function everything(typed) {
  const page = { limit: GLIMPSE, sort: "date" };
  const [called, videos, said, shown] = await Promise.all([
    get("completions", { typed, limit: 2 * GLIMPSE }),
    get("videos", { called: typed, limit: GLIMPSE }),
    get("hits", { says: typed, ...page }),
    get("hits", { shows: typed, ...page }),
  ]);
  const any = [called, videos.items, said.items, shown.items].some((found) => found.length);
  const { people, spellings } = any ? { people: called, spellings: [] } : await lookUp(typed);
  // One address can't play two hits, so a hit that is both said and shown stands with what is said.
  shown.items = shown.items.filter((hit) => !said.items.some((other) => hitKey(other) === hitKey(hit)));
  const card = (hit) => hitCard(hit, nameOf(hit), fileName(hit));
  const section = (heading, kind, cards, all) =>
    cards.length > 0 &&
    h(
      "section.found",
      h("div.heading", h("h2", heading), all && h("a.quiet", { href: all }, "Show all")),
      h(kind, cards),
    );
  const sections = [
    section(
      "People",
      "div.gallery",
      people.map((person) => personCard(person)),
    ),
    section("Videos", "div.hits", videos.items.map(videoCard), link("videos", { called: typed })),
    section("Said", "div.hits", said.items.map(card), link("search", { says: typed })),
    section("On screen", "div.hits", shown.items.map(card), link("search", { shows: typed })),
  ];
  const title = `Results for “${typed}”`;
  const none = state(
    "search",
    `Nothing is found for “${typed}”`,
    `No name, video, spoken word or text on screen fits.${spellings.length ? " Did you mean one of these?" : ""}`,
    spellingChips(spellings, "q"),
  );
  return {
    title,
    facts: [people, videos, said, shown],
    reel: { hits: [...said.items, ...shown.items] },
    body: sections.some(Boolean) ? [h("div.title", h("h1", title)), sections, hitArrows()] : none,
  };
}

async function nobody(who, choices) {
  const starting = await get("completions", { typed: who });
  const spellings = choices.filter((name) => !starting.some((person) => person.name === name));
  return state(
    "search",
    starting.length + spellings.length ? `Who do you mean by “${who}”?` : `Nobody is called “${who}”`,
    h(
      "div.gallery",
      starting.map((person) => personCard(person)),
    ),
    spellingChips(spellings.slice(0, MOST_NAMESAKES), "who"),
    h("a.button", { href: link("search", { q: who }) }, icon("words"), "Look for these words everywhere"),
  );
}

function titleOf({ who, says, shows }, params) {
  if (says) return `${who ?? "Someone"} says “${says}”`;
  if (shows) return `The screen shows “${shows}”`;
  return who ? `Hits for “${who}”` : `Hits${params.has("with") ? ` with “${params.get("with")}”` : ""}`;
}

export async function searchView({ params }) {
  if (params.get("q")) return everything(params.get("q"));
  const subject = { who: params.get("who"), says: params.get("says"), shows: params.get("shows") };
  const title = titleOf(subject, params);
  try {
    const { reel, body } = await hitList(subject, params, false);
    const ids = subject.who ? [...new Set(reel.hits.map((hit) => hit.person))] : [];
    const people = await Promise.all(ids.slice(0, MOST_NAMESAKES).map(getPerson));
    const links = people.map((person) =>
      h("a.button", { href: carrying(`people/${person.person}`) }, personLine(person)),
    );
    return {
      title,
      facts: reel,
      reel,
      body: [h("div.title", h("h1", title)), h("div.suggestions", links), body],
    };
  } catch (error) {
    if (error.status !== 404 || !subject.who) throw error;
    return { title, facts: error.choices, body: await nobody(subject.who, error.choices) };
  }
}
