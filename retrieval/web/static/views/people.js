// The gallery: everyone, longest on screen first.

import { get, library } from "../api.js";
import { h } from "../dom.js";
import { personCard } from "../faces.js";
import { filterBar, filtersOf, nothing, pager, paging, tabs, tolerant } from "../filters.js";
import { counted, duration } from "../format.js";
import { emptyLibrary, state } from "../notices.js";

export async function peopleView({ params }) {
  const wanted = { ...filtersOf(params), named: params.get("named"), ...paging(params) };
  const [page, totals] = await Promise.all([tolerant(get("people", wanted)), library()]);
  if (!totals.videos && !totals.people) return { title: "People", body: emptyLibrary() };
  const summary = `${counted(totals.people, "person", "people")} in ${counted(totals.videos, "video")} · ${duration(totals.seconds)}`;
  return {
    title: "People",
    body: [
      h("div.title", h("h1", "People"), h("p.muted", summary)),
      filterBar(
        params,
        totals.channels,
        tabs(params, "named", [
          ["", "Everyone"],
          ["true", "Named"],
          ["false", "Unnamed"],
        ]),
      ),
      page.items.length
        ? h("div.gallery", page.items.map(personCard))
        : nothing(params, page, state("person", "Nobody here")),
      pager(params, page.more),
    ],
  };
}
