"""Put a video's analysis into the library, as one step of the caller's transaction."""

import json
import os
from collections.abc import Callable

from index.corrections.erasing.prose import Lexicon, no_lexicon
from index.corrections.erasing.screening import screen
from index.corrections.replacing import replace_analysis
from index.records.evidence import Evidence
from index.records.programme import Programme
from index.storage.database import Database
from index.storage.videos import File
from index.upkeep.files import add_file
from index.upkeep.inheriting import inherit


def store(
    db: Database,
    file: File,
    recipe: str,
    evidence: Evidence,
    programme: Programme,
    lexicon: Lexicon = no_lexicon,
    describe: Callable[[int], None] | None = None,
) -> int:
    """Add a video, or replace its analysis. Edits, erasures and ids carry over. Returns the video's id.

    `describe` is given that id to set the broadcast, before the people are linked.
    """
    inherit(db, file, evidence)
    recording = evidence.recording
    facts = {
        "kit": evidence.kit,
        "recipe": recipe,
        "seconds": float(recording.seconds),
        "width": recording.width,
        "height": recording.height,
        "rate_frames": recording.frame_rate[0],
        "rate_seconds": recording.frame_rate[1],
        "timecode": recording.timecode,
        "lost": json.dumps([(span.start, span.end) for span in recording.lost]),
    }
    if video := db.value("SELECT id FROM videos WHERE content = ?", file.content):
        db.run(f"UPDATE videos SET {' = ?, '.join(facts)} = ? WHERE id = ?", *facts.values(), video)
    else:
        video = db.insert("videos", content=file.content, path=os.fsencode(file.path), **facts)
    add_file(db, file, video)
    if describe:
        describe(video)
    replace_analysis(db, video, *screen(db, video, evidence, programme, lexicon))
    return int(video)
