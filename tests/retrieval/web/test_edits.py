import pytest


def test_edits_go_into_the_log_and_come_out_again(client, library):
    before = library.groups()
    client.post("/api/people/p2/name", json={"name": "Bob Stone", "aliases": ["Bobby"]})
    client.post("/api/people/p2/merge", json={"others": ["p3"]})
    whole = client.post("/api/people/p1/split", json={"video_id": 2}).json()["person"]
    hit = client.post("/api/people/p2/split", json={"video_id": 1, "number": 2}).json()["person"]
    assert library.where("Bobby") == [("news", 3), ("news", 4), ("news", 5)]
    assert (library.where(whole), library.where(hit)) == ([("talk", 0), ("talk", 1)], [("news", 2)])
    assert [client.post("/api/undo").json()["kind"] for _ in range(4)] == ["split", "split", "merge", "name"]
    assert library.groups() == before


def test_edit_is_refused_if_someone_unnamed_has_been_merged_into_its_person(client, library):
    seen = [client.get("/api/people/p2").json()]
    library.merge("p2", "p3")
    answer = client.post("/api/people/p2/name", json={"name": "Bob", "seen": seen})
    assert answer.status_code == 409 and "merged into p2" in answer.json()["detail"]
    library.undo()
    assert client.post("/api/people/p2/name", json={"name": "Bob", "seen": seen}).json()["name"] == "Bob"


@pytest.mark.parametrize(
    ("change", "told"),
    [
        (lambda library, hits: library.split("p2", hits), "now belongs to Unnamed p5"),
        (lambda library, hits: library.role("p2", "silent", hits), "become silent"),
        (lambda library, hits: library.forget("p2"), "no longer in the library"),
    ],
)
def test_edit_of_a_hit_says_what_has_become_of_it(client, library, change, told):
    hit = client.get("/api/hits?who=p2").json()["items"][0]
    change(library, library.query("p2")[:1])
    answer = client.post("/api/people/p2/role", json=hit | {"to": "offscreen", "seen": [hit]})
    assert answer.status_code == 409 and told in answer.json()["detail"]


def test_undo_that_is_sent_twice_undoes_once(client, library):
    library.name("p3", "Cat")
    edit = client.post("/api/people/p2/name", json={"name": "Bob"}).json()["edit"]
    assert [client.post("/api/undo", json=edit).status_code for _ in range(2)] == [200, 409]
    assert [each.names for each in library.edits()] == [("Cat",)]


def test_state_changes_with_writing_and_not_with_reading(client, library):
    library.close()
    before = client.get("/api/state").json()
    library.people()
    assert client.get("/api/state").json() == before
    library.name("p2", "Bob")
    assert client.get("/api/state").json() != before


def test_someone_split_off_has_the_portrait_of_their_own_hit(library):
    other = library.split("p2", library.query("p2")[:1])
    assert library.portrait(other.id) == library.portrait("p2") == b"portrait of bob"


def test_someone_elses_hit_is_not_split_off(client, library):
    assert client.post("/api/people/p1/split", json={"video_id": 1, "number": 2}).status_code == 400
    assert not library.edits()
