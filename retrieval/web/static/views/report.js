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

// The most rows that the server gives at once, and as many people as fit beside the other charts.
const MOST_ROWS = 500;
const MOST_PEOPLE = 20;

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

function byChannel(rows) {
  const of = (row) =>
    entry(row, row.channel ?? "No channel", row.channel && (() => filtered({ channel: row.channel })));
  return bars(rows.map(of).sort((first, second) => second.seconds - first.seconds));
}

const monthNumber = (month) => month.slice(0, 4) * 12 + (month.slice(5) - 1);
const monthLabel = (number) => `${Math.floor(number / 12)}-${String((number % 12) + 1).padStart(2, "0")}`;

function byMonth(rows, more) {
  const dated = rows.filter((row) => row.month);
  const undated = rows.find((row) => !row.month);
  const of = (row) => entry(row, row.month, () => filtered({ from: row.month, to: row.month }));
  const months = () => range(monthNumber(dated[0].month), monthNumber(dated.at(-1).month)).map(monthLabel);
  return [
    dated.length > 0 && columns(dated.map(of), months()),
    undated && h("small", `${duration(undated.speaking_seconds)} in videos with no broadcast date.`),
    more && h("small", `The first ${MOST_ROWS} months. Choose a later start for the rest.`),
  ];
}

export async function reportView({ params }) {
  const totals = await library();
  if (!totals.videos) return { title: "Report", body: emptyLibrary(totals) };
  const wanted = filtersOf(params);
  const total = h("p.muted");

  function panel(by, chart, limit = MOST_ROWS) {
    const content = get("report", { ...wanted, by, limit }).then((report) => {
      const rows = report.items.filter((row) => row.speaking_seconds);
      total.textContent = `${duration(report.total.speaking_seconds)} in all`;
      return rows.length
        ? chart(rows, report.more && rows.length === limit)
        : h("p.muted", "Nobody speaks here.");
    });
    return h(`section.panel.by-${by}`, h("h2", `By ${by}`), later("div.chart", content));
  }

  const bar = filterBar(params, totals.channels);
  bar.append(h("div.row.end.legend", roleTag("speaking"), roleTag("offscreen"), reportDownloads(wanted)));
  const panels = [
    panel("person", byPerson, MOST_PEOPLE),
    panel("month", byMonth),
    panel("channel", byChannel),
  ];
  return {
    title: "Report",
    facts: totals.state,
    body: [h("div.title", h("h1", "Speaking time"), total), bar, h("div.panels", panels)],
  };
}
