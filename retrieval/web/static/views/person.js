// One person: the evidence for their name, their years and their company, and their hits.

import { get } from "../api.js";
import { columns, range } from "../charts.js";
import { h } from "../dom.js";
import { label, portrait } from "../faces.js";
import { filtered, isScoped, scopeOf } from "../filters.js";
import { counted, duration, nameOf } from "../format.js";
import { hitList } from "../hits.js";
import { profile } from "../profile.js";

function overTheYears(years) {
  const dated = years.filter(({ year }) => year);
  if (!dated.length) return null;
  const seen = years.some((each) => each.screen_seconds);
  const entry = ({ year, screen_seconds, speaking_seconds }) => {
    const seconds = seen ? screen_seconds : speaking_seconds;
    return {
      label: String(year),
      href: () => filtered({ from: year, to: year }),
      title: `${duration(screen_seconds)} on screen, ${duration(speaking_seconds)} speaking`,
      seconds,
      parts: { any: seconds },
    };
  };
  return h(
    "section.panel",
    h("h2", `${seen ? "On screen" : "Heard"} over the years`),
    columns(dated.map(entry), range(dated[0].year, dated.at(-1).year).map(String)),
    dated.length < years.length && h("small", "Videos with no broadcast date are left out."),
  );
}

function appearsWith(person, { company, company_videos: most }) {
  if (!company.length) return null;
  const companion = (other) =>
    h(
      "a.line",
      { href: () => filtered({ with: other.person }), title: "Show the shots that they share" },
      portrait(other),
      h("span.lines", label(other), h("small", counted(other.shots, "shot"))),
    );
  return h(
    "section.panel",
    h("h2", "Appears with"),
    h("div.company", company.map(companion)),
    person.videos > most && h("small", `In the ${most} of their videos that were indexed last.`),
  );
}

export async function personView({ id, params }) {
  const scope = scopeOf(params);
  // The list says what is wrong with a filter that the server refuses.
  const unfiltered = (error) => (error.status === 422 ? get(`people/${id}`) : Promise.reject(error));
  const [person, list, facts] = await Promise.all([
    get(`people/${id}`, scope).catch(unfiltered),
    hitList({ who: decodeURIComponent(id) }, params, true),
    get(`people/${id}/appearances`, scope).catch(() => ({ years: [], company: [] })),
  ]);
  const panels = h("div.panels.brief", overTheYears(facts.years), appearsWith(person, facts));
  return {
    title: nameOf(person),
    subject: person,
    facts: [person, list.reel, facts],
    reel: list.reel,
    body: [profile(person, { isScoped: isScoped(params) }), panels, list.body],
  };
}
