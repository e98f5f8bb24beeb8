"""Tell the label of a speaker from the words, in one line of subtitles."""

import re
from dataclasses import dataclass, replace

from index.records.names import fullest, name_key, name_words, plain_words
from retrieval.names.labels import name_of_label
from retrieval.names.lexicon import Kind, look_up
from retrieval.names.occupations import has_role
from retrieval.names.spelling import PARTICLES
from retrieval.names.wording import parse

# How sure it is that the text labels a speaker: the format says so, a mark comes first, or it only looks so.
STATED, MARKED, BARE = 0.98, 0.95, 0.9
# "UNIDENTIFIED MALE REPORTER #2" is as long as labels get.
MAX_LABEL_WORDS = 5
# Log-odds: the judge's, below which words are a phrase and not a name, and the lexicon's, above which one
# word is usually a name.
PHRASE_LOG_ODDS, USUAL_NAME_LOG_ODDS = -1.5, 1.0
# The lexicon's, below which a word is no name although some list has it.
NEVER_NAME_LOG_ODDS = -5.0

_COLON = re.compile(
    r"([^\W\d_][^:：()\[\]!?\"]{0,60}?)\s*(?:[(\[][^()\[\]]{0,40}[)\]])?\s*(?::(?!\d|/)|：)\s*"
)
_BRACKETS = re.compile(r"[(\[]\s*([^()\[\]]{1,60}?):?\s*[)\]]\s*(:?)\s*")


@dataclass(frozen=True)
class Label:
    text: str
    # None for a label such as MAN or REPORTER.
    name: str | None
    confidence: float
    # Whether it counts as a name only if it is short for a name that another label gives.
    needs_full_name: bool = False


def stated_label(voice: str) -> Label:
    return Label(voice, name_of_label(_without_title(voice)), STATED)


def split_label(text: str, marked: bool) -> tuple[Label | None, str]:
    """The label that opens the text, if any, and the rest. It is `marked` if ">>" or a dash came first."""
    start = 0
    while match := _COLON.match(text, start) or _BRACKETS.match(text, start):
        written, rest = _without_title(match[1]), text[match.end() :]
        has_colon = ":" in match[0] or "：" in match[0]
        confidence = MARKED if marked else BARE
        if len(written.split()) > MAX_LABEL_WORDS:
            break
        if _reads_as_name(written, has_colon) and (name := name_of_label(written)):
            if " " in written or _is_sure_name(written, has_colon, marked):
                return Label(written, name, confidence), rest
            if not (has_colon and rest[:1].islower()):
                return Label(written, name, confidence, needs_full_name=True), rest
        # Capitals or a number set a label off from its words.
        stands_out = (written.isupper() and not rest.isupper()) or re.search(r"[ #_]\d+$", written)
        if has_role(written) or (has_colon and stands_out):
            return Label(written, None, confidence), rest
        if has_colon:
            break
        start = match.end()  # That was a sound, and a label may follow it.
    return None, text


def in_full(labels: set[Label]) -> dict[Label, Label]:
    """Each label with the fullest form of its name."""
    names = sorted({label.name for label in labels if label.name})
    by_word: dict[str, list[str]] = {}
    for name in names:
        for word in name_words(name):
            by_word.setdefault(word, []).append(name)
    full = {name: _unless_a_couple(name, by_word[max(name_words(name), key=len)]) for name in names}
    resolved = {}
    for label in labels:
        shown = full.get(label.name or "")
        unsupported = label.needs_full_name and shown == label.name
        resolved[label] = replace(label, name=None if unsupported else shown)
    return resolved


def _unless_a_couple(name: str, others: list[str]) -> str:
    """Lee stays as it is if there are a Mr and a Mrs Lee."""
    titles = {plain_words(other)[0] for other in others if name_key(other) == name_key(name)}
    couple = "mr" in titles and not titles.isdisjoint(("mrs", "ms", "miss"))
    return name if couple else fullest(name, others)


def _without_title(label: str) -> str:
    """Less what follows the name in "Ann Lee (on phone)" and "ANN LEE, BBC NEWS", but not in "Lee, Ann"."""
    label = re.sub(r"\s*\(.*", "", label) or label
    name, _, title = label.partition(",")
    return name if title and (" " in name or has_role(title)) else label


def _reads_as_name(label: str, has_colon: bool) -> bool:
    if label[0].islower() or (label.endswith((".", "!", "…")) and not label.upper().endswith(("JR.", "SR."))):
        return False
    # Brackets also hold sounds, as in [JOHN LAUGHS].
    if not has_colon and any(_is_plain(word) for word in name_words(label) if word not in PARTICLES):
        return False
    # Without capitals or spaces, only the words can tell a name from "he said".
    if " " not in label and label.lower() != label.upper():
        return True
    # A label is more trusted than text on screen, so capitals will do unless an ordinary word follows.
    words = label.split()
    if any(word.islower() and word not in PARTICLES and Kind.WORD in look_up(word).kinds for word in words):
        return False
    if all(word[0].isupper() and Kind.GRAMMAR not in look_up(word).kinds for word in words) and not any(
        map(_is_plain, words[1:])
    ):
        return Kind.PLACE not in look_up(label).kinds
    wording = parse(label.replace(",", ""))
    return (
        wording is not None
        and name_key(wording.name) == name_key(label)
        and wording.log_odds > PHRASE_LOG_ODDS
    )


def _is_plain(word: str) -> bool:
    """Whether it is an ordinary word, and nobody's name or more likely grammar, as "in" and "speaks" are."""
    entry = look_up(word)
    is_grammar = max(entry.given, entry.family) < (0 if word.endswith("s") else NEVER_NAME_LOG_ODDS)
    return Kind.WORD in entry.kinds and (Kind.NAME not in entry.kinds or is_grammar)


def _is_sure_name(word: str, has_colon: bool, marked: bool) -> bool:
    """Whether one word names someone, as the dateline "LONDON:" and the sound [BELL] do not."""
    entry = look_up(word)
    is_word, is_usual = Kind.WORD in entry.kinds, max(entry.given, entry.family) > USUAL_NAME_LOG_ODDS
    if has_colon:
        return marked or is_usual or (Kind.PLACE not in entry.kinds and (word.isupper() or not is_word))
    return is_usual and (not is_word or entry.given > USUAL_NAME_LOG_ODDS)
