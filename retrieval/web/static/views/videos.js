// The indexed videos, and the files that failed.

import { link } from "../address.js";
import { get, library } from "../api.js";
import { h } from "../dom.js";
import { filterBar, filtersOf, nothing, pager, paging, tabs, tolerant } from "../filters.js";
import { broadcast, clock, counted, duration, fileName } from "../format.js";
import { thumbnail } from "../hits.js";
import { emptyLibrary, state } from "../notices.js";
import { picture } from "../pictures.js";

function videoCard(video) {
  const still = thumbnail(video, picture("posters", video.video_id));
  still.append(h("span.length", clock(video.seconds)));
  return h(
    "a.film",
    { href: link(`videos/${video.video_id}`), title: video.video },
    still,
    h("bdi.name", fileName(video)),
    h("small", broadcast(video)),
  );
}

const failure = (file) => h("li", h("bdi.name", fileName(file)), h("small", file.error));

export async function videosView({ params }) {
  const failed = params.get("show") === "failed";
  const listing = get(failed ? "failures" : "videos", { ...filtersOf(params), ...paging(params) });
  const [page, totals] = await Promise.all([tolerant(listing), library()]);
  const which = tabs(params, "show", [
    ["", "Indexed"],
    ["failed", "Failed"],
  ]);
  const list = failed ? h("ul.failures", page.items.map(failure)) : h("div.hits", page.items.map(videoCard));
  return {
    title: "Videos",
    body: [
      h(
        "div.title",
        h("h1", "Videos"),
        h("p.muted", `${counted(totals.videos, "video")} · ${duration(totals.seconds)}`),
      ),
      failed ? h("div.filters", which) : filterBar(params, totals.channels, which),
      page.items.length
        ? list
        : nothing(params, page, failed ? state("check", "No file has failed") : emptyLibrary()),
      pager(params, page.more),
    ],
  };
}
