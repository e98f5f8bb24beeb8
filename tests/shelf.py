"""A library that is filled directly with made-up analyses."""

from pathlib import Path

from index.identity.linking import regroup
from index.storage.vectors import update_files
from index.storage.videos import File, set_broadcast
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
