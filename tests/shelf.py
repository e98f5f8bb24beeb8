"""A library that is filled directly with made-up analyses."""

from pathlib import Path

from index.identity.linking import regroup
from index.storage.serialisation import as_stored
from index.storage.vectors import update_files
from index.storage.videos import File, set_broadcast
from index.upkeep.files import remove_overwritten
from index.upkeep.storing import store
from retrieval import Broadcast, Library, Query
from retrieval.names.familiarity import usage_of
from tests.made_up import analysis, embedding


class Shelf(Library):
    def add(self, stem, *parts, broadcast=None, **how):
        with self._writing(create=True) as db:
            update_files(db)
            file = File(Path(f"/archive/{stem}.mp4"), stem, f"content of {stem}")
            made = analysis(stem, parts, **how)
            store(db, file, "{}", *made, usage_of, lambda n: set_broadcast(db, n, broadcast or Broadcast()))
        return self.video(stem)

    def observe(self, stem, evidence, content=None):
        """Add a video through the real association. Another `content` is a changed file at the same path."""
        from retrieval.association import associate

        evidence, file = as_stored(evidence), File(Path(f"/archive/{stem}.mp4"), stem, content or stem)
        with self._writing(create=True) as db:
            store(db, file, "{}", evidence, associate(evidence), usage_of)
            remove_overwritten(db)
        return self.video(stem)

    def traces(self, *words):
        """Those of the words that are in the library's bytes, or in an analysis once it is unpacked."""
        stored = repr([self.analysis(video) for video in self.videos()]).encode()
        stored += b"".join(file.read_bytes() for file in self.folder.iterdir())
        return [word for word in words if word.encode() in stored.lower()]

    def enroll_face(self, name, human):
        from index.corrections.edits import enroll_people

        with self._writing(create=True) as db:
            return f"p{enroll_people(db, {name: [embedding('sface', human, 'photo')]})[0]}"

    def regroup(self):
        """The second half of `relink`. The first would replace the made-up programmes."""
        with self._writing() as db:
            regroup(db)

    def where(self, who, **query):
        return sorted((hit.video.path.stem, hit.shot) for hit in self.query(who, Query(**query)))

    def who(self, stem, shot=0):
        (person,) = {hit.person for hit in self.query() if (hit.video.path.stem, hit.shot) == (stem, shot)}
        return person

    def groups(self):
        """Who is who, without the ids."""
        people = {person.id: (person.name or "", self.where(person.id)) for person in self.people()}
        return sorted(people.values())
