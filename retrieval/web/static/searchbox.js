// The one search box: names, ids, words that are said or shown, file names and photos.

import { go, link } from "./address.js";
import { get } from "./api.js";
import { combobox } from "./combobox.js";
import { fill, h, icon, iconButton } from "./dom.js";
import { personLine } from "./faces.js";
import { searchByPhoto } from "./views/photo.js";

export function startSearchBox() {
  const form = document.getElementById("search");
  const input = h("input", {
    type: "search",
    "data-key": "/",
    "aria-label": "Search",
    placeholder: "Search people, words or videos",
    maxlength: 200,
  });
  const file = h("input", { type: "file", accept: "image/*", hidden: true });
  const open = (address) => {
    input.value = "";
    input.dispatchEvent(new Event("input"));
    input.blur();
    go(address);
  };
  const choice = (address, ...content) => ({ content, choose: () => open(address) });

  async function choicesFor(typed) {
    if (!typed) return [];
    const people = await get("completions", { typed });
    return [
      ...people.map((person) => choice(link(`people/${person.person}`), personLine(person))),
      choice(link("search", { says: typed }), icon("words"), h("span.lines", `Someone says “${typed}”`)),
      choice(link("search", { shows: typed }), icon("text"), h("span.lines", `The screen shows “${typed}”`)),
      choice(link("videos", { called: typed }), icon("film"), h("span.lines", `Videos called “${typed}”`)),
    ];
  }

  fill(
    form,
    icon("search"),
    input,
    iconButton("camera", "Search by photo: choose, drop or paste one", () => file.click()),
    file,
    combobox(input, choicesFor),
  );
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    if (input.value.trim()) open(link("search", { q: input.value.trim() }));
  });
  input.addEventListener("keydown", (event) => event.key === "Escape" && input.blur());
  file.addEventListener("change", () => {
    searchByPhoto(file.files[0]);
    file.value = "";
  });
  acceptDrops();
}

function acceptDrops() {
  const target = document.getElementById("drop");
  addEventListener("dragenter", (event) => (target.hidden = !event.dataTransfer.types.includes("Files")));
  target.addEventListener("dragleave", () => (target.hidden = true));
  addEventListener("dragover", (event) => target.hidden || event.preventDefault());
  addEventListener("drop", (event) => {
    if (target.hidden) return;
    event.preventDefault();
    target.hidden = true;
    searchByPhoto(event.dataTransfer.files[0]);
  });
  addEventListener("paste", (event) => searchByPhoto(event.clipboardData.files[0]));
}
