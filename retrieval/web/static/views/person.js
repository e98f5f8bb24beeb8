// One person: the evidence for their name, and their hits by video.

import { get } from "../api.js";
import { nameOf } from "../format.js";
import { hitList } from "../hits.js";
import { profile } from "../profile.js";

export async function personView({ id, params }) {
  const [person, list] = await Promise.all([
    get(`people/${id}`),
    hitList({ who: decodeURIComponent(id) }, params, true),
  ]);
  return { title: nameOf(person), hits: list.hits, body: [profile(person), list.body] };
}
