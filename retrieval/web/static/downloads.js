// Menus that save hits, or what is known about a video, as a file.

import { request, url } from "./api.js";
import { h, icon } from "./dom.js";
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
  vtt: "Subtitles with voices",
  eaf: "ELAN annotations",
  rttm: "Who speaks when",
  json: "The whole analysis",
};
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

function menu(formats, addressOf) {
  const item = ([format, what]) => {
    const onclick = () => {
      details.open = false;
      save(addressOf(format), what);
    };
    return h("button", { onclick }, what, h("small", `.${format}`));
  };
  const details = h(
    "details.menu",
    h("summary.button", icon("download"), "Export"),
    h("div", Object.entries(formats).map(item)),
  );
  return details;
}

export const hitDownloads = (wanted) => menu(FOR_HITS, (format) => url("hits/export", { ...wanted, format }));
export const videoDownloads = (video) =>
  menu(FOR_VIDEOS, (format) => url(`videos/${video.video_id}/export`, { format }));

function closeMenus(inUse) {
  for (const open of document.querySelectorAll(".menu[open]")) open.open = open.contains(inUse);
}

addEventListener("click", (event) => closeMenus(event.target));
addEventListener("keydown", (event) => event.key === "Escape" && closeMenus(null));
