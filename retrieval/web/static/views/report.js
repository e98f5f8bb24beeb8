// Speaking time by person, by channel and by month.

import { get, library } from "../api.js";
import { bars, columns, range } from "../charts.js";
import { h } from "../dom.js";
import { reportDownloads } from "../downloads.js";
import { roleTag } from "../faces.js";
import { carrying, filterBar, filtered, filtersOf } from "../filters.js";
import { duration, nameOf } from "../format.js";
import { later } from "../later.js";
import { emptyLibrary } from "../notices.js";

// As many as fit beside the other charts.
const MOST_PEOPLE = 20;
const MEASURES = ["speaking_seconds", "onscreen_speaking_seconds", "offscreen_speaking_seconds"];

const entry = (row, label, href) => ({
  label,
  href,
  seconds: row.speaking_seconds,
  parts: { speaking: row.onscreen_speaking_seconds, offscreen: row.offscreen_speaking_seconds },
});

const byPerson = (rows, more) => [
  bars(rows.map((row) => entry(row, nameOf(row), carrying(`people/${row.person}`)))),
  more && h("small", `The ${MOST_PEOPLE} who speak longest. The export has everyone.`),
];

/** One entry for each value of a field, added up over the rows. */
function summed(rows, field, href) {
  return [...Map.groupBy(rows, (row) => row[field])].map(([value, own]) => {
    const sums = MEASURES.map((measure) => [measure, own.reduce((sum, row) => sum + row[measure], 0)]);
    return entry(Object.fromEntries(sums), value ?? `No ${field}`, value && (() => href(value)));
  });
}

function byChannel(rows) {
  const channels = summed(rows, "channel", (channel) => filtered({ channel }));
  return bars(channels.sort((first, second) => second.seconds - first.seconds));
}

const monthNumber = (month) => month.slice(0, 4) * 12 + (month.slice(5) - 1);
const monthLabel = (number) => `${Math.floor(number / 12)}-${String((number % 12) + 1).padStart(2, "0")}`;

function byMonth(rows) {
  const months = summed(rows, "month", (month) => filtered({ from: month, to: month }));
  const [dated, undated] = [months.filter((each) => each.href), months.find((each) => !each.href)];
  const periods = () => range(monthNumber(dated[0].label), monthNumber(dated.at(-1).label)).map(monthLabel);
  return [
    dated.length > 0 && columns(dated, periods()),
    undated && h("small", `${duration(undated.seconds)} in videos with no broadcast date.`),
  ];
}

export async function reportView({ params }) {
  const totals = await library();
  if (!totals.videos) return { title: "Report", body: emptyLibrary(totals) };
  const wanted = filtersOf(params);
  const total = h("p.muted");

  // Each report reads every hit, so one serves two charts.
  const people = get("report", { ...wanted, by: "person", limit: MOST_PEOPLE });
  const broadcasts = get("report", { ...wanted, by: "month,channel" });

  function panel(by, chart, report) {
    const content = report.then(({ items, more, total: { speaking_seconds } }) => {
      const rows = items.filter((row) => row.speaking_seconds);
      total.textContent = `${duration(speaking_seconds)} in all`;
      return rows.length
        ? chart(rows, more && rows.length === items.length)
        : h("p.muted", "Nobody speaks here.");
    });
    return h(`section.panel.by-${by}`, h("h2", `By ${by}`), later("div.chart", content));
  }

  const bar = filterBar(params, totals.channels);
  bar.append(h("div.row.end.legend", roleTag("speaking"), roleTag("offscreen"), reportDownloads(wanted)));
  const panels = [
    panel("person", byPerson, people),
    panel("month", byMonth, broadcasts),
    panel("channel", byChannel, broadcasts),
  ];
  return {
    title: "Report",
    facts: totals.state,
    body: [h("div.title", h("h1", "Speaking time"), total), bar, h("div.panels", panels)],
  };
}
