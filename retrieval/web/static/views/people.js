// The gallery: everyone, longest on screen first.

import { get, library } from "../api.js";
import { h } from "../dom.js";
import { peopleDownloads } from "../downloads.js";
import { personCard } from "../faces.js";
import { filterBar, isScoped, nothing, pager, paging, scopeOf, tabs, tolerant } from "../filters.js";
import { counted, duration } from "../format.js";
import { emptyLibrary, state } from "../notices.js";

const TABS = [
  ["", "Everyone"],
  ["true", "Named"],
  ["false", "Unnamed"],
];

export async function peopleView({ params }) {
  const ignored = params.get("named") === "ignored";
  const wanted = { ...scopeOf(params), ...(ignored ? { ignored } : { named: params.get("named") }) };
  const [page, totals] = await Promise.all([
    tolerant(get("people", { ...wanted, ...paging(params) })),
    library(),
  ]);
  if (!totals.videos && !totals.people) return { title: "People", body: emptyLibrary(totals) };
  const summary = isScoped(params)
    ? "Only their time within these filters counts"
    : `${counted(totals.people, "person", "people")} in ${counted(totals.videos, "video")} · ${duration(totals.seconds)}`;
  const which = tabs(params, "named", totals.ignored || ignored ? [...TABS, ["ignored", "Ignored"]] : TABS);
  const bar = filterBar(params, totals.channels, which);
  const any = page.items.length > 0;
  if (any) bar.append(h("div.end", peopleDownloads(wanted)));
  return {
    title: "People",
    facts: [page, summary, totals.channels, totals.ignored],
    body: [
      h("div.title", h("h1", "People"), h("p.muted", summary)),
      bar,
      any
        ? h(
            "div.gallery",
            page.items.map((person) => personCard(person)),
          )
        : nothing(params, page, state("person", "Nobody here")),
      pager(params, page.more),
    ],
  };
}
