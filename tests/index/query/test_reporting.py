from collections import Counter
from datetime import date
from pathlib import Path

import pytest

from index.storage.catalogue import set_listings
from retrieval import Broadcast, Order, Query, RetrieveError, Role, Scope, Sighting
from tests.made_up import part


@pytest.fixture
def archive(library):
    ann, bo = {"human": "a", "name": "Ann Lee"}, {"human": "b", "name": "Bo Yu"}
    march = Broadcast(date(2019, 3, 5), "One", "News", {"Genre": "Current affairs"})
    library.add("march", part(**ann, shots=[0, 1, 2]), part(**bo, shots=[3], score=0.6), broadcast=march)
    april = Broadcast(date(2019, 4, 1), "Two", "News")
    listening = part(**bo, shots=[0, 1], role="silent", says=["strike"])
    library.add(
        "april", part(**ann, role="offscreen", says=["The strike"]), listening, broadcast=april, shift=4
    )
    library.add("undated", part("passer-by"), shift=8)
    return library


def cells(report, *fields):
    return [tuple(row[field] for field in fields) for row in report.rows()]


def test_a_report_by_person_has_the_totals_of_people(archive):
    for fleeting in (False, True):
        report = archive.report(fleeting=fleeting)
        people = {(p.id, p.screen_seconds, p.speaking_seconds) for p in archive.people(fleeting=fleeting)}
        assert set(cells(report, "person", "screen_seconds", "speaking_seconds")) == people
        assert (len(people), report.fleeting) == (2 + fleeting, 1 - fleeting)
    assert cells(report, "name", "onscreen_speaking_seconds", "offscreen_speaking_seconds", "broadcasts") == [
        ("Ann Lee", 30, 6, 2),
        ("Bo Yu", 10, 0, 2),
        (None, 2, 0, 1),
    ]


def test_shares_are_within_each_channel_and_month(archive):
    assert cells(archive.report("person,channel,month"), "name", "channel", "month", "speaking_share") == [
        ("Ann Lee", "One", "2019-03", 0.75),
        ("Bo Yu", "One", "2019-03", 0.25),
        ("Ann Lee", "Two", "2019-04", 1),
        ("Bo Yu", "Two", "2019-04", 0),
        (None, None, None, 1),
    ]
    assert cells(archive.report(["genre"], fleeting=False), "genre", "speaking_seconds", "screen_share") == [
        ("Current affairs", 40, pytest.approx(40 / 52)),
        (None, 6, pytest.approx(12 / 52, abs=1e-6)),
    ]


@pytest.mark.parametrize("who", [None, "Bo Yu"])
@pytest.mark.parametrize(
    "query",
    [
        Query(),
        Query(min_score=0.6),
        Query(min_score=0.54),
        Query(min_seconds=6),
        Query(min_seconds=7),
        Query(roles=(Role.SILENT, Role.OFFSCREEN)),
        Query(together_with=("Ann Lee",)),
        Query(says="strike"),
        Query(shows="Bo Yu"),
        Query(scope=Scope(channel="two", since=date(2019, 4, 1))),
        Query(scope=Scope(channel="none")),
    ],
)
def test_a_report_adds_up_the_hits_that_the_same_query_finds(archive, who, query):
    expected = Counter()
    for hit in archive.query(who, query):
        expected[hit.person, hit.role] += hit.span.seconds if hit.person else 0
    rows = archive.report("person,role", who, query).rows()
    assert {
        (r["person"], r["role"]): max(r["screen_seconds"], r["speaking_seconds"]) for r in rows
    } == +expected


def test_a_report_follows_corrections(archive):
    archive.split("Ann Lee", [archive.query("Ann Lee", Query(scope=Scope("march")))[0]])
    archive.ignore("Bo Yu")
    archive.remove([Path("undated")])
    assert cells(archive.report(), "name", "speaking_seconds") == [("Ann Lee", 26), (None, 10)]
    assert archive.report().total["speaking_seconds"] == sum(p.speaking_seconds for p in archive.people())


def test_a_repeat_is_a_broadcast_of_its_own(archive):
    rows = [Broadcast(date(2019, 3, 5), "One"), Broadcast(date(2019, 5, 1), "Two", details={"Slot": "Night"})]
    with archive._writing() as db:
        set_listings(db, Path("/archive/march.mp4"), rows)
    assert cells(archive.report("month,slot", "Ann Lee"), "month", "slot", "speaking_seconds") == [
        ("2019-03", None, 30),
        ("2019-04", None, 6),
        ("2019-05", "Night", 30),
    ]
    on_two = archive.query("Ann Lee", Query(scope=Scope(channel="Two"), order=Order.DATE, limit=2))
    assert [hit.video.broadcast.date for hit in on_two] == [date(2019, 4, 1), date(2019, 5, 1)]


def test_a_table_of_people_gives_more_groups(archive, tmp_path):
    table = tmp_path / "people.csv"
    table.write_text('Name,Party\n"LEE, Ann",Green\nBo Yu,green\nLee,Red\n')
    report = archive.report("party", people=table)
    assert cells(report, "party", "speaking_seconds") == [("Green", 46), (None, 2)]
    assert report.unmatched == ("Lee",)
    table.write_text("Name,Party\nAnn Lee,Green\nAnn Lee,Red\n")
    with pytest.raises(RetrieveError, match="both Green and Red"):
        archive.report("party", people=table)


def test_an_unknown_group_gets_the_known_ones(archive):
    with pytest.raises(RetrieveError, match=r"person, role, .*Genre.*--people"):
        archive.report("party")


def test_fleeting_people_are_counted_and_an_edit_keeps_them(archive):
    (brief,) = archive.people(named=False)
    assert (archive.count_fleeting(), archive.count_fleeting(Scope(channel="One"))) == (1, 0)
    assert archive.sightings([brief])[brief.id] == Sighting(archive.video("undated"), 9.0)
    archive.name(brief.id, "Cy Do")
    assert (archive.count_fleeting(), len(archive.people(fleeting=False))) == (0, 3)
