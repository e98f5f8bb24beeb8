"""Tell what Whisper made up from what it heard."""

from statistics import fmean

from index.records.subtitles import SubtitleCue

# A run of up to so many tokens that comes this often in a row, and fills this many, is a loop. People do
# say "no, no, no".
LONGEST_LOOP, LOOP_REPEATS, LOOP_TOKENS = 40, 3, 10
# Whisper's own test: it doubts that there is speech, and its tokens' mean log-probability is this low.
NO_SPEECH, DOUBTFUL = 0.6, -1.0
# Below this, the tokens are guesses whatever it thinks of the sound.
GUESSED = -1.5
# A sentence is made up if its words' mean probability is below this, or if nobody could say it so fast.
UNSURE, FASTEST_WORDS_A_SECOND = 0.15, 12


def before_loop(tokens: list[int]) -> list[int]:
    """The tokens up to the point at which they start to repeat."""
    for start in range(len(tokens)):
        for length in range(1, min(LONGEST_LOOP, (len(tokens) - start) // LOOP_REPEATS) + 1):
            repeats = max(LOOP_REPEATS, -(-LOOP_TOKENS // length))
            if tokens[start : start + length * repeats] == tokens[start : start + length] * repeats:
                return tokens[: start + length]
    return tokens


def is_invented(log_probability: float, no_speech: float) -> bool:
    return log_probability < (DOUBTFUL if no_speech > NO_SPEECH else GUESSED)


def is_invented_cue(cue: SubtitleCue) -> bool:
    """What Whisper adds after the speech has no sound to lie on, and what it guesses it is unsure of."""
    (line,) = cue.lines
    words = len(line.certainties)
    return (
        not any(map(str.isalnum, line.text))
        or fmean(line.certainties) < UNSURE
        or words - 1 > FASTEST_WORDS_A_SECOND * cue.span.seconds
    )
