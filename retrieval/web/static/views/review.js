// The review queue: the unnamed, longest on screen first, and then the named.

import { altered, link } from "../address.js";
import { get, library } from "../api.js";
import { h, keyButton } from "../dom.js";
import { personLine } from "../faces.js";
import { nothing, pager, paging, tabs } from "../filters.js";
import { fileName } from "../format.js";
import { hitArrows, hitCard } from "../hits.js";
import { emptyLibrary, state } from "../notices.js";
import { profile } from "../profile.js";

// Enough to recognise someone by, and to spot a stranger among.
const HITS_SHOWN = 24;
const HINTS = { "← →": "choose a hit", Enter: "play", X: "not this person", "Ctrl Z": "undo" };

// The place in the queue of the person last shown. Once they are named, whoever moves up into it is next.
let last = {};

export async function reviewView({ params }) {
  const named = params.get("named") === "true";
  const [page, totals] = await Promise.all([get("people", { named, ...paging(params) }), library()]);
  if (!totals.people && !totals.fleeting) return { title: "Review", body: emptyLibrary() };
  const which = tabs(params, "named", [
    ["false", `Unnamed ${totals.unnamed.toLocaleString()}`],
    ["true", `Named ${(totals.people - totals.unnamed).toLocaleString()}`],
  ]);
  if (totals.fleeting) which.append(h("small", ` ${totals.fleeting.toLocaleString()} under 3 s hidden`));
  const queue = page.items;
  if (!queue.length) {
    const done = state("check", named ? "Nobody has a name yet" : "Everyone has a name");
    return { title: "Review", body: [h("div.title", h("h1", "Review"), which), nothing(params, page, done)] };
  }

  const asked = params.get("person");
  const found = queue.findIndex((each) => each.person === asked);
  const at = found >= 0 ? found : last.person === asked ? Math.min(last.at, queue.length - 1) : 0;
  const who = queue[at].person;
  const [person, hits] = await Promise.all([get(`people/${who}`), get("hits", { who, limit: HITS_SHOWN })]);
  last = { person: who, at };

  const line = (each) =>
    h(
      "a.line",
      { href: altered({ person: each.person, play: null }), "aria-current": each.person === who && "true" },
      personLine(each),
    );
  const lines = queue.map(line);
  const list = h("nav.queue", { "aria-label": "Queue" }, lines);
  const pages = h("div", pager(params, page.more));
  const step = (label, key, next) =>
    Object.assign(
      keyButton(label, key, () => next.click()),
      { disabled: !next },
    );
  const back = step("Back", "k", lines[at - 1] ?? pages.querySelector("[rel=prev]"));
  const skip = step("Skip", "j", lines[at + 1] ?? pages.querySelector("[rel=next]"));
  const hints = Object.entries(HINTS).map(([key, does]) => h("span", h("kbd", key), does));
  const { scrollTop, scrollLeft } = document.querySelector(".queue") ?? list;
  return {
    title: "Review",
    params: { person: who },
    hits: hits.items,
    enter() {
      list.scrollTo(scrollLeft, scrollTop);
      lines[at].scrollIntoView({ block: "nearest", inline: "nearest" });
    },
    body: h(
      "div.review",
      h("aside", which, list, pages),
      h(
        "section",
        profile(person, back, skip),
        h(
          "div.hits",
          hits.items.map((hit) => hitCard(hit, fileName(hit))),
        ),
        h("p.hints", hints, h("a.end", { href: link(`people/${who}`) }, "All their hits")),
        hitArrows(),
      ),
    ),
  };
}
