// Menus that save hits, people, a report or what is known about a video as a file.

import { request, url } from "./api.js";
import { h, icon } from "./dom.js";
import { listed } from "./format.js";
import { complain, toast } from "./notices.js";

const FOR_HITS = {
  edl: "Edit decision list",
  otio: "OpenTimelineIO",
  mp4: "Reel of the hits",
  html: "Contact sheet",
  csv: "Spreadsheet",
  json: "All fields",
};
const FOR_VIDEOS = {
  txt: "Transcript",
  srt: "Subtitles with names",
  vtt: "Subtitles with voices",
  csv: "Who is in it",
  "pbcore.xml": "PBCore record",
  "iiif.json": "IIIF manifest",
  eaf: "ELAN annotations",
  rttm: "Who speaks when",
  json: "The whole analysis",
};
const FOR_REPORTS = { xlsx: "Workbook", html: "Page", png: "Chart", csv: "Spreadsheet", json: "All fields" };
const REPORT_ROWS = ["person", "channel", "month", "person,channel", "person,month", "person,channel,month"];
// A browser needs the file's address for only a moment after the click, but does not say when it is done.
const KEEP_MS = 60_000;

async function save(address, what) {
  toast(`Preparing: ${what}…`, { lasting: true });
  try {
    const response = await request(address);
    const [, name] = response.headers.get("Content-Disposition").match(/filename\*=utf-8''(.*)/);
    const href = URL.createObjectURL(await response.blob());
    h("a", { href, download: decodeURIComponent(name) }).click();
    setTimeout(() => URL.revokeObjectURL(href), KEEP_MS);
    toast(`Downloaded ${decodeURIComponent(name)}.`);
  } catch (error) {
    complain(error);
  }
}

/** `settings` are fields, whose values go to the route with `wanted` and the format. */
function menu(route, formats, wanted, ...settings) {
  const item = ([format, what]) => {
    const onclick = () => {
      if (!form.reportValidity()) return;
      details.open = false;
      save(url(route, { ...wanted, ...Object.fromEntries(new FormData(form)), format }), what);
    };
    return h("button", { type: "button", onclick }, what, h("small", `.${format}`));
  };
  const onsubmit = (event) => event.preventDefault();
  const form = h("form", { onsubmit }, settings, Object.entries(formats).map(item));
  const details = h("details.menu", h("summary.button", { id: "export" }, icon("download"), "Export"), form);
  return details;
}

export const hitDownloads = (wanted) =>
  menu(
    "hits/export",
    FOR_HITS,
    { ...wanted, keep_order: wanted.sort === "score" },
    h("label", "Join adjacent hits", h("input", { type: "checkbox", name: "join" })),
    h(
      "label",
      "Handles, seconds",
      h("input", { type: "number", name: "handles", min: 0, step: "any", value: 0 }),
    ),
  );

export const videoDownloads = (video) => menu(`videos/${video.video_id}/export`, FOR_VIDEOS);
export const peopleDownloads = (wanted) => menu("gallery/export", { html: "Sheet of portraits" }, wanted);

export function reportDownloads(wanted) {
  const options = REPORT_ROWS.map((by) => h("option", { value: by }, listed(by.split(","))));
  return menu(
    "report/export",
    FOR_REPORTS,
    wanted,
    h("label", "Rows by", h("select", { name: "by" }, options)),
  );
}

function closeMenus(inUse) {
  for (const open of document.querySelectorAll(".menu[open]")) open.open = open.contains(inUse);
}

addEventListener("click", (event) => closeMenus(event.target));
addEventListener("keydown", (event) => event.key === "Escape" && closeMenus(null));
