"""What to try when a question finds nothing."""

from collections.abc import Iterator

from index.identity.people import shown_id
from index.query.finding import MOST_OFFERED, UnknownName
from index.query.phrases import MOST_WORDS
from index.query.question import Order, Query, each_of
from index.query.scope import Scope, scope_advice, videos_in
from index.query.search import search
from index.records.answers import Hit
from index.records.names import name_key, name_words
from index.records.sounds import sounds_like
from index.records.timecode import clock
from index.records.words import words
from index.storage.database import IN_LIST, Database, listed
from index.storage.lines import LINE_BITS, Medium

# Working out how a name sounds is slow, so it is done for this many of those nearest in spelling.
MOST_SOUNDED = 200
# One headline may stand through many hits, and is offered once.
MOST_SHOTS, MOST_HITS_READ = 5, 50


def with_offers(db: Database, who: str, scope: Scope, error: UnknownName) -> UnknownName:
    """The error, with the people who may be called so and the shots whose text has the name."""
    lines, people = [str(error)], _perhaps_called(db, who)
    if people:
        offered = ", ".join(f'{person} (perhaps "{name}")' for person, name in people.items())
        lines.append(f"It may be {offered}. Look with `retrieve query ID`, and confirm with `retrieve name`.")
    lines += _written(db, who, scope)
    return UnknownName("\n".join(lines), [*error.choices, *people])


def advice(db: Database, query: Query) -> list[str]:
    """What may explain that there are no hits."""
    return list(scope_advice(db, query.scope)) or list(_wordless(db, query))


def _perhaps_called(db: Database, who: str) -> dict[str, str]:
    """Each person for whom this name, a fuller one or one that sounds like it is a suggestion."""
    from rapidfuzz import fuzz, process

    key, keys = name_key(who), db.column("SELECT DISTINCT key FROM suggested_names")
    near = [found for found, _, _ in process.extract(key, keys, scorer=fuzz.ratio, limit=MOST_SOUNDED)]
    parts = set(name_words(who))
    fuller = [found for found in keys if key and key.split()[0] in found and parts <= set(found.split())]
    rows = db.rows(
        f"""SELECT person, s.name, key FROM suggested_names s CROSS JOIN people ON id = person
            WHERE key {IN_LIST} AND figures AND NOT ignored ORDER BY key != ?, probability DESC""",
        *(listed({*near, *fuller}), key),
    )
    people: dict[str, str] = {}
    for person, name, its_key in rows:
        if len(people) < MOST_OFFERED and (its_key in fuller or sounds_like(name, who)):
            people.setdefault(shown_id(person), name)
    return people


def _written(db: Database, who: str, scope: Scope) -> Iterator[str]:
    """Where the name is in the picture, or else its last word, as headlines have it."""
    parts = name_words(who)
    for text in dict.fromkeys((who, " ".join(parts), *parts[-1:])) if len(words(who)) <= MOST_WORDS else ():
        wanted = Query(shows=f'"{text}"', scope=scope, order=Order.DATE, limit=MOST_HITS_READ)
        if hits := search(db, None, wanted):
            yield f'"{text}" is written in the picture. `retrieve query --shows TEXT` lists all such shots:'
            first: dict[object, Hit] = {}
            for hit in hits:
                first.setdefault((hit.video.id, hit.quotes[0].text), hit)
            for hit in list(first.values())[:MOST_SHOTS]:
                quote, name = hit.quotes[0], hit.video.path.name
                time = clock(max(quote.span.start, hit.span.start))
                yield f'  {name}, shot {hit.shot}, {time}: "{" ".join(quote.text.split())}"'
            return


def _wordless(db: Database, query: Query) -> Iterator[str]:
    for medium, phrases, lacking in (
        (Medium.SPOKEN, query.says, "no words to search: neither subtitles nor recognised speech"),
        (Medium.SHOWN, query.shows, "no text on screen to search"),
    ):
        if each_of(phrases):
            videos = videos_in(db, query.scope)
            # FTS5 keeps its rows in this plain table, which is much quicker to probe.
            first_line = f"SELECT 1 FROM {medium}_content line WHERE line.id = value << {LINE_BITS}"
            sql = f"SELECT count(*) FROM json_each(?) WHERE NOT EXISTS ({first_line})"
            if count := db.value(sql, listed(videos)):
                yield f"{count:,} of {len(videos):,} videos {'has' if count == 1 else 'have'} {lacking}."
