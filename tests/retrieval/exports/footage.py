"""Real recordings in a library, with a made-up analysis."""

from dataclasses import replace

from index.storage.videos import File
from index.upkeep.storing import store
from retrieval.batch.recipe import content_of, stamp_of
from tests.made_up import analysis
from tests.retrieval.media.recordings import play


def shelve(library, path, *parts):
    evidence, programme = analysis(path.name, parts)
    stamp = stamp_of(path)[1]
    with library._writing(create=True) as db:
        evidence = replace(evidence, recording=play(path).recording)
        store(db, File(path, stamp, content_of(path, stamp)), "{}", evidence, programme)
    return library.video(path)
