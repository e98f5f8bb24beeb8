import math

from hypothesis import given
from hypothesis import strategies as st

from index.identity.candidates import Reading, weigh_names
from index.identity.namesakes import SAME_NAME, Names, among_lookalikes, name_log_odds

CREW = "Amy Lee", "Tom Hill", "Eve Stone", "Joe Black"


def readings(*pairs):
    return tuple(Reading(name, confidence, video) for video, (name, confidence) in enumerate(pairs))


def called(*pairs, videos=1):
    best = weigh_names(readings(*pairs), videos)[0]
    return best.forms[0] if best.probability >= 0.5 else None


def test_one_doubtful_caption_names_someone_in_one_video_but_not_in_many():
    assert called(("Ann Lee", 0.7)) == "Ann Lee"
    assert called(("Ann Lee", 0.7), videos=44) is None
    assert called(("Ann Lee", 0.98), videos=44) == "Ann Lee"


def test_doubtful_readings_add_up_only_in_separate_videos():
    assert called(("Ann Lee", 0.4), ("Ann Lee", 0.45), videos=2) == "Ann Lee"
    assert weigh_names([Reading("Ann Lee", 0.45, 1)] * 5)[0].probability < 0.5


def test_agreeing_readings_outvote_a_misreading():
    assert called(("Maria Hanser", 0.9), *[("Maria Hansen", 0.45)] * 3) == "Maria Hansen"
    assert called(("Tom Hill", 0.6), *[("Maria Hansen", 0.45)] * 3) == "Maria Hansen"


def test_a_new_name_each_time_is_no_name():
    assert called((CREW[0], 0.99), *((name, 0.9) for name in CREW[1:]), videos=4) is None


def test_a_name_heard_again_is_no_better_spelt():
    heard = [Reading("Ann Koster", 0.9, video, spelling=0.3) for video in range(9)]
    assert weigh_names(heard)[0].probability <= 0.3


def test_credits_do_not_split_a_face_but_two_sure_names_do():
    each = [Names((reading,)) for reading in readings(*((name, 0.95) for name in CREW))]
    assert name_log_odds(among_lookalikes(each[0], each[1:2]), each[1], False) == -math.inf
    assert name_log_odds(among_lookalikes(each[0], each[1:]), each[1], False) == 0


def test_only_the_same_full_name_joins_people():
    def log_odds(*names):
        return name_log_odds(*(Names(readings((name, 0.95))) for name in names), together=False)

    assert log_odds("李明", "李明") == log_odds("Ann Lee", "ANN LEE") == SAME_NAME
    assert log_odds("George Michael", "Michael George") == log_odds("Mr Lee", "Mrs Lee") == -math.inf
    assert log_odds("Mr Lee", "Mr Lee") == 0


@given(st.lists(st.tuples(st.sampled_from((*CREW, "Lee", "Amy Lea")), st.floats(0, 1))), st.integers(1, 999))
def test_probabilities_leave_room_for_one_name_and_ignore_order(pairs, videos):
    found = weigh_names(readings(*pairs), videos)
    assert sum(candidate.probability for candidate in found) <= 1 + 1e-9
    assert found == weigh_names(readings(*pairs)[::-1], videos)
