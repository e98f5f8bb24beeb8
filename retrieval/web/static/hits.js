// Hits as thumbnails: under the video that they are in, or best first.

import { altered, link } from "./address.js";
import { get, library } from "./api.js";
import { h, shortcut } from "./dom.js";
import { hitDownloads } from "./downloads.js";
import { askRole, askSplit, askSplitVideo } from "./editing/corrections.js";
import { roleTag } from "./faces.js";
import {
  filterBar,
  filtersOf,
  nothing,
  pager,
  paging,
  reelOf,
  roleChips,
  tabs,
  tolerant,
} from "./filters.js";
import { broadcast, clock, dotted, duration, fileName, foundAt, hitKey, nameOf, sure } from "./format.js";
import { state } from "./notices.js";
import { hitPicture } from "./stills.js";

const SORTS = [
  ["date", "Oldest first"],
  ["score", "Best first"],
];

export function hitCard(hit, ...notes) {
  const action = (label, key, onclick) => h("button", { "data-key": key, tabindex: -1, onclick }, label);
  return h(
    "div.hit",
    h(
      "a",
      {
        id: `hit-${hitKey(hit)}`,
        href: () => altered({ play: hitKey(hit), at: null }),
        title: dotted(fileName(hit), hit.person && sure(hit.score)),
      },
      hitPicture(hit),
      h(
        "span.caption",
        roleTag(hit.role),
        h("small", dotted(clock(foundAt(hit)), duration(hit.end - hit.start))),
      ),
      notes.map((note) => note && h("bdi.name", note)),
      [hit.says, hit.shows].map((words) => words && h("q", words)),
    ),
    hit.person &&
      h(
        "div.actions",
        action("Role", "r", () => askRole(hit)),
        action("Not this person", "x", () => askSplit(hit)),
      ),
  );
}

function focusHit(step) {
  const links = [...document.querySelectorAll(".hit > a")];
  const at = links.indexOf(document.activeElement);
  links[at < 0 ? 0 : at + step]?.focus();
}

export const hitArrows = () => [
  shortcut("arrowleft", () => focusHit(-1)),
  shortcut("arrowright", () => focusHit(1)),
];

function section(hits, onePerson) {
  const [first] = hits;
  const href = link(`videos/${first.video_id}`, {
    t: foundAt(first),
    person: onePerson ? first.person : null,
  });
  return h(
    "section.video",
    h(
      "div.heading",
      h("h3", h("a", { href, title: first.video }, fileName(first))),
      h("small", broadcast(first)),
      onePerson && h("button.quiet", { onclick: () => askSplitVideo(first) }, "Not them in this video"),
    ),
    h(
      "div.hits",
      hits.map((hit) => hitCard(hit, !onePerson && nameOf(hit))),
    ),
  );
}

function arranged(hits, sort, onePerson) {
  const ranked = (hit) => hitCard(hit, !onePerson && nameOf(hit), dotted(sure(hit.score), fileName(hit)));
  if (sort === "score") return h("div.hits", hits.map(ranked));
  const groups = [...Map.groupBy(hits, (hit) => hit.video_id).values()];
  return h(
    "div.sections",
    groups.map((own) => section(own, onePerson)),
  );
}

function whyNone({ says, shows }) {
  if (says) return "Words are found only in videos that have subtitles or recognised speech.";
  return shows
    ? "Only text that stands still on the screen is read."
    : "They are in no indexed video so far.";
}

/** The filters, a page of hits and the pager, for `subject`: any of `{who, says, shows}`. */
export async function hitList(subject, params, onePerson) {
  const wanted = { ...subject, ...filtersOf(params), sort: params.get("sort") ?? "date" };
  const [page, { channels }] = await Promise.all([
    tolerant(get("hits", { ...wanted, ...paging(params) })),
    library(),
  ]);
  const any = page.items.length > 0;
  const bar = filterBar(params, channels, roleChips(params));
  bar.append(h("div.row.end", tabs(params, "sort", SORTS), any && hitDownloads(wanted)));
  const list = any
    ? arranged(page.items, wanted.sort, onePerson)
    : nothing(params, page, state("search", "No hits", whyNone(subject)));
  return { reel: reelOf(params, page), body: [bar, list, pager(params, page.more), hitArrows()] };
}
