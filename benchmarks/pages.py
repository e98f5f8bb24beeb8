"""Time the web page's views in headless Chromium. The library is only read.

    python -m benchmarks.pages LIBRARY [--runs N]

`benchmarks/scale.py` makes a large library. Each time runs from following a link until the view is painted,
and then until the pictures, suggestions and charts have come too.
"""

import argparse
import shutil
import statistics
import subprocess
from pathlib import Path
from urllib.parse import quote

from playwright.sync_api import Page, sync_playwright

from benchmarks.timing import RETRIEVE
from retrieval import Library

QUIET = ["--disable-gpu", "--disable-background-networking", "--disable-component-update", "--disable-sync"]
# Resolves to the seconds since `began` at which the view was painted, and at which it was complete.
WATCH = """async (began) => {
  const painted = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  const until = async (test) => {
    do await painted(); while (!test());
    return (performance.now() - began) / 1000;
  };
  const awaited = (img) => !img.src || !img.complete;
  const drawn = await until(() => document.querySelector("main:not([aria-busy]) h1"));
  const whole = () => !document.querySelector("[aria-busy]") && ![...document.images].some(awaited);
  return [drawn, whole() ? drawn : await until(whole)];
}"""
FOLLOW = f"""async (address) => {{
  const {{ go }} = await import("./address.js");
  const began = performance.now();
  go(address);
  return ({WATCH})(began);
}}"""
TYPE = """(text) => new Promise((done) => {
  const input = document.querySelector("#search input");
  const began = performance.now();
  const shown = new MutationObserver(() => done(Array(2).fill((performance.now() - began) / 1000)));
  shown.observe(document.querySelector("#search ul"), { childList: true });
  input.value = text;
  input.dispatchEvent(new Event("input"));
})"""


def views(library: Library) -> dict[str, str]:
    totals = library.overview()
    anchor, guest = (library.people(named=True, limit=1, offset=n)[0] for n in (0, totals.people // 10))
    video = library.videos(limit=1, offset=totals.videos // 2)[0]
    channel, year = quote(video.broadcast.channel or ""), video.broadcast.date and video.broadcast.date.year
    narrow = f"role=offscreen&channel={channel}&from={year}&to={year}"
    return {
        "Gallery": "people",
        "Gallery, last page": f"people?page={(totals.people - 1) // 60 + 1}",
        "Gallery, one channel": f"people?channel={channel}",
        "Gallery, one year": f"people?from={year}&to={year}",
        "Gallery, half of the years": f"people?from={year}",
        "Gallery, every year": "people?from=1900",
        "Guest": f"people/{guest.id}",
        "Anchor": f"people/{anchor.id}",
        "Anchor, best first": f"people/{anchor.id}?sort=score",
        "Anchor, page 100": f"people/{anchor.id}?page=100",
        "Anchor, by role, channel and year": f"people/{anchor.id}?{narrow}",
        "Search for the anchor's name": f"search?who={quote(anchor.name or '')}",
        "Anchor, with a guest": f"people/{anchor.id}?with={guest.id}",
        "Search of everything, for a name": f"search?q={quote(guest.name or '')}",
        "Search of everything, for a phrase": "search?q=cost+of+living",
        "Search of everything, for a common phrase": "search?q=good+evening",
        "Search for words that are said": "search?says=the+prime+minister",
        "Search for text on screen": "search?shows=the+prime+minister",
        "Report, one year": f"report?from={year}&to={year}",
        "Report, one channel": f"report?channel={channel}",
        "Report, whole library": "report",
        "Videos": "videos",
        "Videos by name": f"videos?called={quote(video.path.stem)}",
        "Timeline": f"videos/{video.id}",
        "Review queue": "review",
        "Review queue, the anchor": f"review?named=true&person={anchor.id}",
    }


def follow(page: Page, view: str) -> list[float]:
    page.evaluate("location.hash = '#/nowhere'")
    page.get_by_text("no such page").wait_for()
    return page.evaluate(FOLLOW, f"#/{view}")


def load(page: Page, address: str) -> list[float]:
    page.goto("about:blank")
    page.goto(address, wait_until="commit")
    return page.evaluate(WATCH, 0)


def report(what: str, runs: list[list[float]]) -> None:
    drawn, whole = (statistics.median(times) for times in zip(*runs, strict=True))
    print(f"| {what} | {drawn:.2f} | {whole:.2f} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("library", type=Path)
    parser.add_argument("--runs", type=int, default=5)
    arguments = parser.parse_args()
    with Library(arguments.library) as library:
        wanted = views(library)
    command = [RETRIEVE, "serve", "--port", "0", "--library", library.folder]
    runs = range(arguments.runs)
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server, sync_playwright() as driver:
        try:
            address = server.stdout.readline().strip()
            browser = driver.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)
            page = browser.new_page(viewport={"width": 1360, "height": 860})
            print("| View | Painted, s | Complete, s |\n|---|---|---|")
            report("Opening the page, with the gallery", [load(page, address) for _ in runs])
            for what, view in wanted.items():
                report(what, [follow(page, view) for _ in runs])
            report("Suggestions for one typed letter", [page.evaluate(TYPE, "b") for _ in runs])
        finally:
            server.terminate()


if __name__ == "__main__":
    main()
