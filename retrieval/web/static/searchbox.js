// The one search box: names, ids, spoken words, file names and photos.

import { go, link } from "./address.js";
import { get, post } from "./api.js";
import { combobox } from "./combobox.js";
import { fill, h, icon, iconButton } from "./dom.js";
import { personLine } from "./faces.js";
import { nameOf } from "./format.js";
import { complain, toast } from "./notices.js";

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
      choice(
        link("videos", { video: `*${typed}*` }),
        icon("film"),
        h("span.lines", `Videos with “${typed}” in their name`),
      ),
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
    if (input.value.trim()) open(link("search", { who: input.value.trim() }));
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

async function searchByPhoto(photo) {
  if (!photo) return;
  if (!photo.type.startsWith("image/") || !photo.size) {
    return complain(new Error(`${photo.name} is not a photo. Videos are added with \`retrieve index\`.`));
  }
  toast("Looking for this face…", { lasting: true });
  try {
    const people = await post("photo", photo);
    go(
      people.length === 1
        ? link(`people/${people[0].person}`)
        : link("search", { like: people.map((each) => each.person).join() || "nobody" }),
    );
    toast(`The photo matches ${people.map(nameOf).join(" and ") || "nobody"}.`);
  } catch (error) {
    complain(error);
  }
}
