// Search by photo: its faces to choose from, and whom the chosen one shows or resembles.

import { altered, go, link } from "../address.js";
import { post } from "../api.js";
import { h } from "../dom.js";
import { personCard } from "../faces.js";
import { nameOf, sure } from "../format.js";
import { complain, hideToast, state, toast } from "../notices.js";

// The faces of the latest photo. They are kept nowhere else.
let faces = [];
let photos = 0;

export async function searchByPhoto(photo) {
  if (!photo) return;
  if (!photo.type.startsWith("image/") || !photo.size) return toast(`${photo.name} is not a photo.`);
  toast("Looking for faces…", { lasting: true });
  try {
    faces = await post("photo/faces", photo);
    hideToast();
    const [{ matches, near }, ...others] = faces;
    const address = link("photo", { number: ++photos });
    if (others.length || matches.length !== 1) return go(address);
    go(link(`people/${matches[0].person}`));
    const action = near.length > 0 && h("a.button", { href: address }, "Near matches");
    toast(`The photo matches ${nameOf(matches[0])}.`, { action });
  } catch (error) {
    complain(error);
  }
}

const gallery = (heading, people) =>
  people.length > 0 &&
  h(
    "section.found",
    h("h2", heading),
    h(
      "div.gallery",
      people.map((person) => personCard(person, sure(person.confidence))),
    ),
  );

function result({ matches, near }) {
  if (matches.length || near.length) return [gallery("Matches", matches), gallery("Near matches", near)];
  const why = "Videos that were indexed with the classic kit are not searched.";
  return state("camera", "Nobody in the library looks like this", why);
}

export async function photoView({ params }) {
  const title = "Search by photo";
  if (!photos || params.get("number") !== String(photos))
    return {
      title,
      body: state("camera", "The photo was not kept", "Drop it here, or paste it, to search again."),
    };
  const chosen = faces.length > 1 ? faces[params.get("face") - 1] : faces[0];
  const choice = (face, n) =>
    h(
      "a.card",
      { href: altered({ face: n + 1 }), "aria-current": face === chosen && "true" },
      h("span.portrait", h("img", { src: face.picture, alt: `Face ${n + 1}` })),
      h(
        "small",
        face.matches.length ? nameOf(face.matches[0]) : face.near.length ? "Near matches" : "No match",
      ),
    );
  return {
    title,
    body: [
      h("div.title", h("h1", chosen ? title : "Which face do you mean?")),
      h("div.gallery.faces", faces.map(choice)),
      chosen && result(chosen),
    ],
  };
}
