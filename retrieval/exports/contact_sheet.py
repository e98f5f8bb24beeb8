"""Hits, or people, as one HTML page of pictures."""

from collections.abc import Iterable, Mapping, Sequence

from index.records.answers import Hit, Person, Sighting
from index.records.timecode import clock, source_timecode
from retrieval.exports.lines import hit_label
from retrieval.exports.page import details, image, page, text

_HITS = """:root { --card: 260px }
.frame { aspect-ratio: 16 / 9 }
.picture { position: relative; line-height: 0 }
img { width: min(100cqw, 100cqh * var(--aspect)) }
.face { position: absolute; box-sizing: border-box; border: 2px solid var(--role) }
.role { padding: 0 .4em; border-radius: 3px; background: var(--role); color: white;
  print-color-adjust: exact }
.speaking { --role: #00795a } .silent { --role: #0072b2 } .offscreen { --role: #b84f00 }
"""
_PEOPLE = """:root { --card: 170px }
.frame { aspect-ratio: 1 }
img { width: 100cqw; height: 100cqh; object-fit: contain; border-radius: 4px }
"""
# A title names at most this many people.
MAX_TITLE_NAMES = 3


def sheet_text(hits: Sequence[Hit], pictures: Iterable[bytes | None]) -> str:
    names = list(dict.fromkeys(filter(None, (hit.name or hit.person for hit in hits))))
    title = ", ".join(names) if len(names) <= MAX_TITLE_NAMES else f"{len(names):,} people"
    videos, seconds = len({hit.video.id for hit in hits}), sum(hit.span.seconds for hit in hits)
    summary = f"Hits: {len(hits):,} · Videos: {videos:,} · Length: {clock(seconds)}"
    figures = "".join(map(_figure, hits, pictures))
    return page(title or "Hits", _HITS, f"<p>{summary}</p>\n<main>\n{figures}</main>\n")


def portraits_text(
    people: Sequence[Person], portraits: Iterable[bytes | None], sightings: Mapping[str, Sighting]
) -> str:
    cards = "".join(
        _card(each, jpeg, sightings.get(each.id)) for each, jpeg in zip(people, portraits, strict=True)
    )
    summary = f"People: {len(people):,} · Unnamed: {sum(not person.name for person in people):,}"
    return page("People", _PEOPLE, f"<p>{summary}</p>\n<main>\n{cards}</main>\n")


def _figure(hit: Hit, jpeg: bytes | None) -> str:
    video, broadcast = hit.video, hit.video.broadcast
    timecode = video.timecode and source_timecode(video, hit.span.start)
    lines = (
        (
            f"{clock(hit.span.start)} to {clock(hit.span.end)}",
            timecode,
            hit.person and f"score {hit.score:.2f}",
        ),
        (broadcast.date, broadcast.channel, broadcast.programme),
        (f"{heading}: {cell}" for heading, cell in broadcast.details.items()),
        (hit.still and "still picture", hit.authority),
        *((clock(quote.span.start), f"“{quote.text}”") for quote in hit.quotes),
    )
    name = f'<div title="{text(video.path)}">{text(video.path.name)}</div>'
    shown = _picture(hit, jpeg) if jpeg and video.width else "No picture"
    role = f' <span class="role">{hit.role}</span>' if hit.role else ""
    return (
        f'<figure class="{hit.role or ""}"><div class="frame">{shown}</div><figcaption>'
        f"<b>{text(hit_label(hit))}</b>{role}{name}{details(lines)}</figcaption></figure>\n"
    )


def _picture(hit: Hit, jpeg: bytes) -> str:
    sides = zip(("left", "top", "width", "height"), hit.box or (), strict=False)
    place = ";".join(f"{side}:{share:.1%}" for side, share in sides)
    return (
        f'<div class="picture" style="--aspect:{hit.video.width / hit.video.height:.4f}">'
        + image(jpeg, "jpeg", f"Shot {hit.shot}")
        + (f'<div class="face" style="{place}"></div></div>' if place else "</div>")
    )


def _card(person: Person, jpeg: bytes | None, sighting: Sighting | None) -> str:
    lines = (
        (person.description,),
        (f"Seen {clock(person.screen_seconds)}",),
        (f"Heard {clock(person.speaking_seconds)}",),
        (sighting and f"{sighting.video.path.name} at {clock(sighting.time)}",),
        (person.authority,),
    )
    shown = (
        image(jpeg, "jpeg", person.id) if jpeg else "No picture" if person.screen_seconds else "Only heard"
    )
    return (
        f'<figure><div class="frame">{shown}</div><figcaption>'
        f"<b>{person.id} <bdi>{text(person.name or '(unnamed)')}</bdi></b>"
        f"{details(lines)}</figcaption></figure>\n"
    )
