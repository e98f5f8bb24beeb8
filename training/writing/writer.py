"""Write the names, titles, headlines and other texts of one language at random."""

from functools import cache
from random import Random

from training.writing.corpus import Chyron, Credit, fold_of
from training.writing.sources import LANGUAGES, lists, traditional

# A list this short holds what television writes all the time, so every fold has most of it.
SHORT_LIST = 150
# Where the family name comes first, and where words have no spaces between them.
FAMILY_FIRST, UNSPACED = ("zh", "ja", "ko", "vi"), ("zh", "ja", "th")
# The first words of a frequency list are grammar.
GRAMMAR_WORDS = 120
COMMON_KOREAN, COMMON_CHINESE = "김이박최정강조윤장임", "王李张刘陈杨黄赵吴周林郑"


@cache
def _entries(code: str, kind: str, fold: int) -> list[str]:
    entries = lists(code)[kind]
    if len(entries) < SHORT_LIST or kind == "words":
        return [entry for entry in entries if kind == "words" or fold_of(f"{entry} {fold}") != 2] or entries
    return [entry for entry in entries if fold_of(entry) == fold]


class Writer:
    def __init__(
        self, code: str, fold: int, dice: Random, chyrons: list[Chyron], credits: list[Credit]
    ) -> None:
        self.code, self.dice, self._fold = code, dice, fold
        self.script, self.space = LANGUAGES[code].script, "" if code in UNSPACED else " "
        self.chyrons, self.credits = (chyrons, credits) if code == "en" else ([], [])
        self._traditional = code == "zh" and dice.random() < 0.5

    def chance(self, probability: float) -> bool:
        return self.dice.random() < probability

    def has(self, kind: str) -> bool:
        return bool(lists(self.code)[kind])

    def pick(self, *kinds: str) -> str:
        """An entry of one of these lists, or a few words if the language has none of them."""
        found = [entries for kind in kinds if (entries := _entries(self.code, kind, self._fold))]
        return self._spelt(self.dice.choice(self.dice.choice(found))) if found else self.phrase()

    def name(self) -> str:
        if self.chyrons and self.chance(0.35):
            return self.dice.choice(self.chyrons).name
        given, family = self.pick("given"), self.pick("family")
        if self.code == "zh" and self.chance(0.3):
            return self.pick("foreigners")
        if self.code in ("zh", "ko") and self.chance(0.6):
            family = self._spelt(self.dice.choice(COMMON_KOREAN if self.code == "ko" else COMMON_CHINESE))
        if self.code == "zh" and self.chance(0.5):
            given = self.pick("people")[1 : self.dice.choice((2, 3, 3, 3))]
        if self.code == "vi":
            middle = [self.pick("given") for _ in range(self.dice.randrange(2))]
            return " ".join([family if self.chance(0.8) else self.pick("given"), *middle, given])
        if self.code in FAMILY_FIRST:
            return family + " " * (self.code == "ja" and self.chance(0.5)) + given
        if self.code == "en" and self.chance(0.3):
            abroad = self.dice.choice([code for code, its in LANGUAGES.items() if its.script == "Latin"])
            family = self.dice.choice(_entries(abroad, "family", self._fold))
        if self.chance(0.3 if self.code in ("es", "pt", "ar") else 0.06 * (self.code != "th")):
            family = (
                self.pick("family", "given")
                + self.dice.choice("  -" if self.script == "Latin" else " ")
                + family
            )
        if self.script in ("Latin", "Cyrillic") and self.chance(0.11):
            first, second = given[0], self.pick("given")[0]
            nickname = self.dice.choice(('"{}"', "'{}'", "({})")).format(self.pick("given"))
            given = self.dice.choice(
                (
                    f"{given} {second}.",
                    f"{given} {second}.",
                    f"{given} {nickname}",
                    f"{first}.{second}.",
                    f"{first}.",
                    first + second,
                    first + second,
                )
            )
        return f"{given} {family}" + (
            self.dice.choice((" Jr.", ", Jr.", " III")) if self.code == "en" and self.chance(0.03) else ""
        )

    def title(self) -> str:
        if self.chyrons and self.chance(0.4) and (rows := self.real_titles(self.dice.choice(self.chyrons))):
            return rows[0]
        title = self.pick("titles", "titles", "jobs")
        if self.chance(0.55):
            return title
        other = self.dice.choice((self.body, self.place, self.phrase))()
        if self.code in ("zh", "ja", "ko") or (self.code == "en" and self.chance(0.4)):
            return other + self.space + title
        return title + self.dice.choice((self.space, ", " if self.space else " ")) + other

    @staticmethod
    def real_titles(chyron: Chyron) -> list[str]:
        at = next(n for n, row in enumerate(chyron.rows) if chyron.name in row)
        return chyron.rows[at + 1 :]

    def crew(self) -> str:
        if self.credits and self.chance(0.4):
            return self.dice.choice(self.credits).role
        if self.has("posts") and self.chance(0.4):
            return f"{self.pick('departments')} {self.pick('posts')}"
        return self.pick("crew") + ("/" + self.pick("crew") if self.chance(0.06) else "")

    def is_crew(self, title: str) -> bool:
        return title.casefold() in map(str.casefold, lists(self.code)["crew"])

    def place(self) -> str:
        return self.pick("places")

    def body(self) -> str:
        return self.pick("bodies", "firms")

    def word(self, skip: int = 0) -> str:
        """Common words come oftener, though less so than in running text."""
        words = _entries(self.code, "words", self._fold) or _entries(self.code, "jobs", self._fold)
        skip = min(skip, len(words) // 4)
        return self._spelt(words[skip + int((len(words) - skip) * self.dice.random() ** (2 if skip else 5))])

    def phrase(self) -> str:
        """A slug, a slogan or a programme's name."""
        words = [self.word(GRAMMAR_WORDS) for _ in range(self.dice.choice((1, 2, 2, 2, 3)))]
        return self._capital(self.space.join(map(self._capital, words) if self.chance(0.7) else words))

    def sentence(self, least: int = 3, most: int = 9) -> str:
        """Words in no order, as a headline or a subtitle looks to the judge. Some have a name among them."""
        words = [self.word(GRAMMAR_WORDS * self.chance(0.5)) for _ in range(self.dice.randint(least, most))]
        if self.chance(0.3):
            named = self.dice.choice((self.name(), self.name(), self.pick("family"), self.place()))
            rank = self.pick("ranks", "titles") + self.space if self.chance(0.2) else ""
            words.insert(self.dice.choice((0, self.dice.randint(0, len(words)))), rank + named)
        if self.chance(0.2):
            words[self.dice.randrange(len(words))] += self.dice.choice(",,:")
        return self._capital(self.space.join(words))

    def show(self) -> str:
        """A name that is part of something else."""
        if self.has("verbs") and self.chance(0.4):
            what = self.dice.choice((self.title, self.title, self.phrase, self.place, self.body))()
            return f"{self.name()} {self.pick('verbs')} {what}"
        if not self.has("shows") or self.chance(0.35):
            said = (
                self.sentence(2, 5)
                if self.chance(0.7)
                else self.word(GRAMMAR_WORDS) + self.space + self.pick("titles")
            )
            return (
                self.name()
                + self.dice.choice((": ", self.space))
                + (said.lower() if self.chance(0.6) else said)
            )
        return self.pick("shows").format(self.name(), s=self.pick("family"))

    def scrap(self) -> str:
        """A clock, a channel's letters, or words that are partly hidden or badly read."""
        form, text = self.dice.randrange(5), self.phrase()
        if form == 0:
            clock = f"{self.dice.randrange(24)}:{self.dice.randrange(60):02}"
            return f"{clock} {text[: self.dice.randrange(3)].upper()}"
        if form == 1:
            return "".join(self.dice.choices(text.replace(" ", ""), k=self.dice.randint(2, 5))).upper()
        if form == 2:
            return (
                "".join(self.dice.choice(text) if self.chance(0.25) else letter for letter in text).strip()
                or text
            )
        return (
            text[self.dice.randrange(min(3, len(text))) : len(text) - self.dice.randrange(3)].strip() or text
        )

    def _spelt(self, text: str) -> str:
        return text.translate(traditional()) if self._traditional else text

    @staticmethod
    def _capital(text: str) -> str:
        return text[:1].title() + text[1:]
