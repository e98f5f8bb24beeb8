// The review queue: the unnamed, longest on screen first, and then the named.

import { altered, link } from "../address.js";
import { get, library } from "../api.js";
import { h, keyButton } from "../dom.js";
import { selection } from "../editing/selection.js";
import { personLine } from "../faces.js";
import { filtered, nothing, pager, paging, tabs } from "../filters.js";
import { fileName } from "../format.js";
import { hitArrows, hitCard } from "../hits.js";
import { emptyLibrary, state } from "../notices.js";
import { profile } from "../profile.js";

// Enough to recognise someone by, and to spot a stranger among. Playing on past them brings as many more.
const HITS_SHOWN = 24;
const MOST_HITS = 480;
const HINTS = { "← →": "choose a hit", Enter: "play", X: "not this person", S: "select", "Ctrl Z": "undo" };

// The place in the queue of the person last shown. Once they are done, whoever moves up into it is next.
let place = 0;

/** Whoever the address names, unless the user's own edit has just taken them out of this queue. */
async function whoIsUp(asked, queue, done, belongs) {
  const person = asked && (await get(`people/${encodeURIComponent(asked)}`));
  if (person && (!done || belongs(person))) return person;
  const next = queue[person ? Math.min(place, queue.length - 1) : 0];
  return next && get(`people/${next.person}`);
}

function briefOnes(params, count) {
  const shown = params.has("fleeting");
  const text = `${shown ? "Hide" : "Show"} ${count.toLocaleString()} under 3 s`;
  return count > 0 && h("a.quiet", { href: filtered({ fleeting: shown ? null : true }) }, text);
}

export async function reviewView({ params, done }) {
  const named = params.get("named") === "true";
  const wanted = { named, fleeting: params.get("fleeting"), ...paging(params) };
  const [page, totals] = await Promise.all([get("people", wanted), library()]);
  if (!totals.videos && !totals.people) return { title: "Review", body: emptyLibrary(totals) };
  const which = [
    tabs(params, "named", [
      ["false", `Unnamed ${totals.unnamed.toLocaleString()}`],
      ["true", `Named ${(totals.people - totals.unnamed).toLocaleString()}`],
    ]),
    !named && briefOnes(params, totals.fleeting),
  ];
  const belongs = (each) => Boolean(each.name) === named && !each.ignored;
  const person = await whoIsUp(params.get("person"), page.items, done, belongs);
  if (!person) {
    const finished = state("check", named ? "Nobody has a name yet" : "Everyone has a name");
    const body = [h("div.title", h("h1", "Review"), which), nothing(params, page, finished)];
    return { title: "Review", facts: totals.people, params: { person: null }, body };
  }

  const who = person.person;
  const queue = page.items.some((each) => each.person === who) ? page.items : [person, ...page.items];
  const at = queue.findIndex((each) => each.person === who);
  const limit = Math.min(
    MOST_HITS,
    (params.get("person") === who && Number(params.get("hits"))) || HITS_SHOWN,
  );
  const hits = await get("hits", { who, limit });

  const href = (each) => altered({ person: each.person, hits: null, play: null, at: null });
  const links = queue.map((each, n) =>
    h("a.line", { href: href(each), "aria-current": n === at && "true" }, personLine(each)),
  );
  const chosen = selection(queue, at);
  const list = h(
    "nav.queue",
    { "aria-label": "Queue" },
    links.map((line, n) => h("div", chosen.boxes[n], line)),
  );
  const pages = h("div", pager(params, page.more));
  const step = (label, key, next) =>
    Object.assign(
      keyButton(label, key, () => next.click()),
      { disabled: !next },
    );
  const buttons = [
    step("Back", "k", links[at - 1] ?? pages.querySelector("[rel=prev]")),
    step("Skip", "j", links[at + 1] ?? pages.querySelector("[rel=next]")),
  ];
  const hints = Object.entries(HINTS).map(([key, does]) => h("span", h("kbd", key), does));
  const { scrollTop, scrollLeft } = document.querySelector(".queue") ?? list;
  return {
    title: "Review",
    subject: person,
    facts: [person, page, hits, totals.people, totals.unnamed],
    params: { person: who },
    reel: { hits: hits.items, after: hits.more && limit < MOST_HITS && { hits: limit + HITS_SHOWN } },
    enter() {
      place = at;
      list.scrollTo(scrollLeft, scrollTop);
      links[at].scrollIntoView({ block: "nearest", inline: "nearest" });
    },
    body: h(
      "div.review",
      h("aside", which, list, chosen.bar, pages),
      h(
        "section",
        profile(person, { buttons }),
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
