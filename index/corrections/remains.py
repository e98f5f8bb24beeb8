"""What is left after forgetting that may still be the person, for the user to look at."""

from collections.abc import Sequence

from index.corrections.erasing.prose import Lexicon
from index.identity.linking import suggest
from index.identity.people import carried_names, person_by_id
from index.identity.statements import MISREADING, spelling_likeness
from index.records.names import fits, name_words
from index.records.remains import Remains
from index.storage.database import Database
from index.storage.videos import videos_by_id
from index.storage.vocabulary import videos_with_words, words_like

# As many as anyone would go through.
MOST_LOOK_ALIKES = 50


def look_alikes(db: Database, person: int) -> list[int]:
    """People with a similar face, voice or name. They can only be found before the person is erased."""
    names = carried_names(db, person)
    namesakes = [
        other
        for other, theirs in db.rows("SELECT person, name FROM names WHERE person != ?", person)
        if any(fits(name, theirs) or spelling_likeness(name, theirs) >= MISREADING for name in names)
    ]
    alike = [int(each.id[1:]) for each in suggest(db, person, MOST_LOOK_ALIKES).merges]
    return list(dict.fromkeys(alike + namesakes))


def remains(db: Database, people: Sequence[int], names: Sequence[str], lexicon: Lexicon) -> Remains:
    surnames = {name_words(name)[-1] for name in names}
    alike = sorted({word for surname in surnames for word in (surname, *words_like(db, surname))})
    found = {
        word: tuple(video.path for video in videos_by_id(db, videos, limit=None, offset=0))
        for word in alike
        if (word in surnames or lexicon(word).family > 0)
        and (videos := videos_with_words(db, word, whole=True))
    }
    return Remains(tuple(person_by_id(db, person) for person in people), found)
