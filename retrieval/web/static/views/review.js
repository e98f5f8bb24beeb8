// The review queue: the unnamed, longest on screen first, and then the named.

import { altered, link } from "../address.js";
import { get, library } from "../api.js";
import { h, keyButton } from "../dom.js";
import { personLine } from "../faces.js";
import { nothing, pager, paging, tabs } from "../filters.js";
import { hitArrows, hitCard } from "../hits.js";
import { emptyLibrary, state } from "../notices.js";
import { profile } from "../profile.js";

// Enough to recognise someone by, and to spot a stranger among.
const HITS_SHOWN = 24;

// The place in the queue of the person last shown. Once they are named, whoever moves up into it is next.
let last = {};

export async function reviewView({ params }) {
  const named = params.get("named") === "true";
  const [page, totals] = await Promise.all([get("people", { named, ...paging(params) }), library()]);
  if (!totals.people) return { title: "Review", body: emptyLibrary() };
  const which = tabs(params, "named", [
    ["false", `Unnamed ${totals.unnamed.toLocaleString()}`],
    ["true", `Named ${(totals.people - totals.unnamed).toLocaleString()}`],
  ]);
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

  const addressOf = (n) => altered({ person: queue[n].person, play: null });
  const step = (label, key, n, pages) => {
    const beyond = document.querySelector.bind(document, `.pager a:${pages}-child`);
    const button = keyButton(label, key, () => (queue[n] ? lines[n] : beyond())?.click());
    button.disabled = !queue[n] && !(n < 0 ? paging(params).offset : page.more);
    return button;
  };
  const lines = queue.map((each, n) => h("a.line", { href: addressOf(n), "aria-current": n === at && "true" }, personLine(each)));
  return {
    title: "Review",
    params: { person: who },
    hits: hits.items,
    body: h(
      "div.review",
      h("aside", which, h("nav.queue", { "aria-label": "Queue" }, lines), pager(params, page.more)),
      h(
        "section",
        profile(person, step("Back", "k", at - 1, "first"), step("Skip", "j", at + 1, "last")),
        h("div.hits", hits.items.map((hit) => hitCard(hit))),
        h("p.hints", h("span", h("kbd", "←"), h("kbd", "→"), "choose a hit"), h("span", h("kbd", "Enter"), "play"), h("span", h("kbd", "X"), "not this person"), h("span", h("kbd", "Ctrl Z"), "undo"), h("a.end", { href: link(`people/${who}`) }, "All their hits")),
        hitArrows(),
      ),
    ),
  };
}
