"""Tell the label of a speaker from the words, in one line of subtitles."""

import re
from dataclasses import dataclass, replace

from index.names import fits, name_key, name_words, plain_words
from retrieval.names.labels import name_of_label
from retrieval.names.roles import has_role
from retrieval.names.wording import parse

# How sure it is that the text labels a speaker: the format says so, a mark comes first, or it only looks so.
STATED, MARKED, BARE = 0.98, 0.95, 0.9
# "UNIDENTIFIED MALE REPORTER #2" is as long as labels get.
MAX_LABEL_WORDS = 5
# Log-odds from the lexicon, below which several words are a phrase such as "JOHN LAUGHS" and not a name.
PHRASE_ODDS = -1.5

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


def stated_label(voice: str) -> Label:
    return Label(voice, name_of_label(_without_title(voice)), STATED)


def split_label(text: str, marked: bool) -> tuple[Label | None, str]:
    """The label that opens the text, if any, and the rest. It is `marked` if ">>" or a dash came first."""
    match = _COLON.match(text) or _BRACKETS.match(text)
    if not match or len((written := _without_title(match[1])).split()) > MAX_LABEL_WORDS:
        return None, text
    rest, has_colon = text[match.end() :], ":" in match[0] or "：" in match[0]
    name = name_of_label(written) if _reads_as_name(written) else None
    # Capitals set a label off from words that are not in capitals; in brackets they also mark sounds.
    stands_out = has_colon and written.isupper() and not rest.isupper()
    if name or has_role(written) or stands_out or (has_colon and re.search(r"[ #_]\d+$", written)):
        return Label(written, name, MARKED if marked else BARE), rest
    return None, text


def in_full(labels: set[Label]) -> dict[Label, Label]:
    """Each label with the fullest form of its name."""
    names = sorted({label.name for label in labels if label.name})
    by_word: dict[str, list[str]] = {}
    for name in names:
        for word in name_words(name):
            by_word.setdefault(word, []).append(name)
    full = {name: _fullest(name, by_word[max(name_words(name), key=len)]) for name in names}
    return {label: replace(label, name=full[label.name]) if label.name else label for label in labels}


def _fullest(name: str, others: list[str]) -> str:
    """A name such as Lee stays as it is if there are two Lees, or a Mr and a Mrs Lee."""
    kin = [other for other in others if fits(name, other)]
    fuller = {name_key(other): other for other in kin if len(name_words(other)) > len(name_words(name))}
    titles = {plain_words(other)[0] for other in kin}
    couple = "mr" in titles and not titles.isdisjoint(("mrs", "ms", "miss"))
    return fuller.popitem()[1] if len(fuller) == 1 and not couple else name


def _without_title(label: str) -> str:
    """Less what follows the name in "Ann Lee (on phone)" and "ANN LEE, BBC NEWS", but not in "Lee, Ann"."""
    label = re.sub(r"\s*\(.*", "", label) or label
    name, _, title = label.partition(",")
    return name if title and (" " in name or has_role(title)) else label


def _reads_as_name(label: str) -> bool:
    if label[0].islower() or (label.endswith((".", "!", "…")) and not label.upper().endswith(("JR.", "SR."))):
        return False
    if " " not in label:
        return True
    wording = parse(label.replace(",", ""))
    return wording is not None and name_key(wording.name) == name_key(label) and wording.odds > PHRASE_ODDS
