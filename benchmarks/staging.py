"""Edit talking clips into labelled programmes for `benchmarks.accuracy`.

    python -m benchmarks.staging TALKING OUT [--people NAME...] [--programmes N] [--seed S]

TALKING holds a folder of videos for each person. Unlike a tidy studio edit, these have sound that leads
or lags by up to 200 ms, a bed of noise, small faces and three at once, and a narrator who is never seen.
"""

import argparse
import json
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import cv2
import matplotlib
import numpy as np
from faker import Faker
from PIL import Image, ImageDraw, ImageFont

from benchmarks.cached import add_options, options_of
from index.records.spans import Span
from retrieval.analysis.faces.detection import FaceDetector
from retrieval.analysis.kits import load_kit
from retrieval.media.encoding.writer import Writer
from retrieval.media.reader import Media
from retrieval.media.soundtrack import SAMPLE_RATE, Soundtrack

WIDTH, HEIGHT, RATE, CAST = 640, 360, 25, 7
STEP = SAMPLE_RATE // RATE
FONTS = Path(matplotlib.get_data_path(), "fonts/ttf")
LOCALES = "en_GB", "en_US", "fr_FR", "de_DE", "es_ES", "it_IT", "nl_NL", "en_IN"


@dataclass(eq=False)
class Actor:
    name: str | None
    title: str
    # Two halves of a clip, so that no words are heard twice in one role.
    takes: list[tuple[list[np.ndarray], np.ndarray]]
    backdrop: np.ndarray


def cast(folder: Path, detector: FaceDetector, random: np.random.Generator) -> Actor | None:
    pictures, sounds = [], []
    for video in sorted(folder.iterdir())[:2]:
        with Media(video, threads=1) as media, Soundtrack() as soundtrack:
            frames = list(media.decode(soundtrack))
            count = min(int(frames[-1].time * RATE), 8 * RATE)
            shown = np.searchsorted([frame.time for frame in frames], (np.arange(count) - 0.5) / RATE)
            if not (faces := detector.detect(frames[len(frames) // 2], [], 1.0)):
                return None
            face = max(faces, key=lambda face: face.box.area).box
            area = frames[0].around(face.centre, *[1.2 * face.height] * 3)
            pictures += [frames[at].cut_out(300, 300, area) for at in shown]
            sounds.append(soundtrack.read(Span(0, count / RATE)))
    if (half := min(len(pictures) // 2, 4 * RATE)) < 1.4 * RATE:
        return None
    sound = np.concatenate(sounds)
    sound *= 0.08 / sound.std()
    takes = [(pictures[at : at + half], sound[at * STEP : (at + half) * STEP]) for at in (0, half)]
    fake = Faker(random.choice(LOCALES))
    fake.seed_instance(int(random.integers(1 << 30)))
    backdrop = cv2.resize(random.integers(20, 160, (3, 4, 3), np.uint8), (WIDTH, HEIGHT))
    return Actor(f"{fake.first_name()} {fake.last_name()}", fake.job()[:30], takes, backdrop)


def caption(image: np.ndarray, actor: Actor, left: int, style: int) -> np.ndarray:
    picture, capitals = Image.fromarray(image), style % 2
    font = FONTS / ("DejaVuSerif-Bold.ttf", "DejaVuSans.ttf", "STIXGeneralBol.ttf")[style % 3]
    pen, name = ImageDraw.Draw(picture), actor.name.upper() if capitals else actor.name
    large, small = ImageFont.truetype(font, 18), ImageFont.truetype(font, 12)
    width = max(pen.textlength(name, large), pen.textlength(actor.title, small))
    pen.rectangle((left, 296, left + width + 16, 342), "white" if capitals else "#702010")
    pen.text((left + 8, 300), name, "black" if capitals else "white", large)
    pen.text((left + 8, 324), actor.title, "black" if capitals else "white", small)
    return np.asarray(picture)


def edit(actors: list[Actor], path: Path, style: int, random: np.random.Generator) -> list[dict]:
    narrator, *guests = actors
    narrator.name = None
    # A shot is its speaker, their take, who is seen, and whether the speaker is captioned.
    shots = [(narrator, take, [guests[take]], False) for take in (0, 1)]
    for guest in guests:
        others = list(random.permutation([other for other in guests if other is not guest]))
        shots.append((guest, 0, list(random.permutation([guest, *others[: random.integers(2)]])), True))
        seen = others[:1] if random.random() < 0.5 else [guest, *others[: random.integers(1, 3)]]
        shots.append((guest, 1, list(random.permutation(seen)), False))

    truth, sounds, frame = [], [], 0
    with Writer(path, (WIDTH, HEIGHT), RATE, crf=26) as video:
        for speaker, take, seen, captioned in (shots[at] for at in random.permutation(len(shots))):
            count, slot = len(speaker.takes[take][0]), WIDTH // len(seen)
            side = int(min(slot - 10, 280) * random.uniform(0.6, 1))
            # Someone who is not speaking either mouths other words or, slowed right down, seems to listen.
            paces = [1 if actor is speaker or random.random() < 0.5 else 0.08 for actor in seen]
            for step in range(count):
                image = seen[0].backdrop.copy()
                for place, (actor, pace) in enumerate(zip(seen, paces, strict=True)):
                    pictures = actor.takes[take][0]
                    at = int(step * pace) % (2 * len(pictures))
                    left, picture = (
                        place * slot + (slot - side) // 2,
                        pictures[min(at, 2 * len(pictures) - 1 - at)],
                    )
                    image[10 : 10 + side, left : left + side] = cv2.resize(
                        picture, (side, side), None, 0, 0, 3
                    )
                video.picture(
                    caption(image, speaker, seen.index(speaker) * slot + 40, style) if captioned else image
                )
            sounds.append(speaker.takes[take][1])
            roles = {speaker: "offscreen"} | {
                actor: "speaking" if actor is speaker else "silent" for actor in seen
            }
            span = {"start": frame / RATE, "end": (frame := frame + count) / RATE}
            boxes = {actor: [place / len(seen), 0, 1 / len(seen), 1] for place, actor in enumerate(seen)}
            truth += [
                {**span, "name": actor.name, "role": role, "box": boxes.get(actor)}
                for actor, role in roles.items()
                if actor.name
            ]
        sound = np.roll(np.concatenate(sounds), int(random.uniform(-0.2, 0.2) * SAMPLE_RATE))
        video.sound(sound + random.normal(0, 0.004, len(sound)))
    return truth


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("talking", type=Path)
    parser.add_argument("out", type=Path)
    parser.add_argument("--people", nargs="+", help="cast only these")
    parser.add_argument("--programmes", type=int, default=3)
    parser.add_argument("--seed", type=int, default=0)
    args = add_options(parser).parse_args()
    random, detector = np.random.default_rng(args.seed), load_kit(options_of(args)).face_detector
    people = random.permutation(args.people or sorted(person.name for person in args.talking.iterdir()))
    actors = (actor for person in people if (actor := cast(args.talking / person, detector, random)))
    (args.out / "truth").mkdir(parents=True, exist_ok=True)
    for number in range(args.programmes):
        if len(company := list(islice(actors, CAST))) >= 4:
            stem = f"programme_{args.seed}_{number}"
            truth = edit(company, args.out / f"{stem}.mp4", args.seed + number, random)
            (args.out / f"truth/{stem}.json").write_text(json.dumps(truth))


if __name__ == "__main__":
    main()
