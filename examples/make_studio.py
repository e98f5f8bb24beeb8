"""Make studio.mp4, a synthetic programme that shows all three ambiguities, and its truth.

    pip install piper-tts scikit-image matplotlib && python examples/make_studio.py

The faces are two public-domain US government portraits, which ship in scikit-image and matplotlib.
The names and words are invented and have nothing to do with the people pictured.
"""

import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import cv2
import matplotlib
import numpy as np
import skimage.data
from huggingface_hub import hf_hub_download
from PIL import Image, ImageDraw, ImageFont
from piper import PiperVoice
from scipy.ndimage import gaussian_filter1d
from scipy.signal import resample_poly, stft

from retrieval.media.encoding.writer import Writer
from retrieval.media.soundtrack import SAMPLE_RATE

HERE, DATA = Path(__file__).parent, Path(matplotlib.get_data_path())
WIDTH, HEIGHT, RATE = 640, 360, 25
STEP = SAMPLE_RATE // RATE


@dataclass(frozen=True, eq=False)
class Person:
    name: str | None
    voice: str
    title: str = ""
    portrait: np.ndarray | None = None
    # In the portrait's pixels: where the lips part, their half width, and how far their corners rise.
    mouth: tuple[float, float, float, float] = (0, 0, 0, 0)
    face_height: float = 0


HOST = Person(
    "Maria Lindgren", "en_US/ljspeech/medium", "Presenter", skimage.data.astronaut(), (224, 148, 19, 8), 112
)
HOPPER = np.asarray(Image.open(DATA / "sample_data/grace_hopper.jpg"))
GUEST = Person("Helen Okafor", "en_GB/cori/high", "Film Archivist", HOPPER, (267, 280, 37, 0), 220)
NARRATOR = Person(None, "en_US/john/medium")

# Who is seen, who is captioned, and who says what.
SCRIPT = [
    ([HOST], HOST, [(HOST, "Good evening, and welcome. Tonight we open the basement of a film archive.")]),
    (
        [HOST, GUEST],
        None,
        [
            (HOST, "How many programmes do you keep down there?"),
            (GUEST, "About ninety thousand, mostly on magnetic tape."),
        ],
    ),
    ([GUEST], GUEST, [(GUEST, "Many of the boxes have no label, so nobody remembers who appears in them.")]),
    ([HOST], None, [(GUEST, "Finding one face by watching them all would take about twenty years.")]),
    ([GUEST], None, [(NARRATOR, "After the break, we meet the people who repair old video machines.")]),
    ([HOST], None, [(HOST, "Please stay with us. We will be back in a moment.")]),
]


@cache
def load_voice(voice: str) -> PiperVoice:
    stem = f"en/{voice}/{voice.replace('/', '-')}.onnx"
    return PiperVoice.load(
        *(hf_hub_download("rhasspy/piper-voices", file) for file in (stem, f"{stem}.json"))
    )


def say(person: Person, words: str) -> np.ndarray:
    voice = load_voice(person.voice)
    sound = np.concatenate([chunk.audio_float_array for chunk in voice.synthesize(words)])
    sound = resample_poly(sound, SAMPLE_RATE, voice.config.sample_rate) * 0.7
    return np.pad(sound, (4 * STEP, 4 * STEP + -len(sound) % STEP)).astype(np.float32)


def openings(sound: np.ndarray) -> np.ndarray:
    """How far the jaw drops in each frame, 0..1, from the energy of the vowels."""
    hertz, _, spectrum = stft(sound, SAMPLE_RATE, nperseg=STEP, noverlap=0)
    vowels = np.sqrt(np.abs(spectrum[(hertz > 500) & (hertz < 2500)]).sum(axis=0))
    return gaussian_filter1d((vowels / np.percentile(vowels, 95) - 0.2).clip(0, 1), 0.7)[: len(sound) // STEP]


def draw_person(person: Person, width: int, face_pixels: float, opening: float, time: float) -> np.ndarray:
    x, y, half, rise = person.mouth
    scale = person.face_height / face_pixels
    rows, columns = np.mgrid[:HEIGHT, :width].astype(np.float32)
    columns = x + (columns - width / 2 + 2 * np.sin(time * 1.1)) * scale
    rows = y + (rows - 0.55 * HEIGHT + 1.5 * np.sin(time * 0.8)) * scale
    across = (columns - x) / half
    below = rows - (y - rise * across.clip(-1, 1) ** 2)
    gap = opening * 0.09 * person.face_height * (1 - across**2).clip(0) ** 0.7
    jaw = opening * 0.06 * person.face_height * np.exp(-((across / 1.8) ** 2))
    away = (below / (0.2 * person.face_height)).clip(0, 1)
    drop = (
        (gap * (1 - away) + jaw * away) * np.exp(-((below / (0.5 * person.face_height)) ** 4)) * (below > 0)
    )
    maps = (side.astype(np.float32) for side in (columns, rows - np.minimum(drop, below.clip(0))))
    picture = cv2.remap(person.portrait, *maps, cv2.INTER_LINEAR, borderValue=(24, 32, 52))
    inside = cv2.GaussianBlur(((below > 0) & (below < gap)).astype(np.float32), (0, 0), 0.8)[..., None]
    return (picture * (1 - inside) + np.array([45, 15, 18]) * inside).astype(np.uint8)


def add_graphics(picture: np.ndarray, captioned: Person | None) -> np.ndarray:
    def write(place: tuple[int, int], text: str, size: int, font: str = "DejaVuSans.ttf") -> None:
        pen.text(place, text, "white", ImageFont.truetype(DATA / "fonts/ttf" / font, size))

    image = Image.fromarray(picture)
    pen = ImageDraw.Draw(image)
    pen.rectangle((0, 0, WIDTH, 20), "#202020")
    write((8, 3), "SYNTHETIC: invented names, computer voices, animated portraits", 12)
    if captioned:
        pen.rectangle((28, 282, 262, 336), "#14325a")
        write((38, 286), captioned.name.upper(), 21, "DejaVuSans-Bold.ttf")
        write((38, 314), captioned.title, 14)
    return np.asarray(image)[:, :, ::-1]


def main() -> None:
    truth, frame = [], 0
    (HERE / "truth").mkdir(exist_ok=True)
    with Writer(HERE / "studio.mp4", (WIDTH, HEIGHT), RATE, crf=28, preset="slow") as video:
        for seen, captioned, lines in SCRIPT:
            for speaker, words in lines:
                sound, start = say(speaker, words), frame / RATE
                video.sound(sound)
                for step, opening in enumerate(openings(sound)):
                    size = (WIDTH // len(seen), 150 if len(seen) == 1 else 125)
                    parts = [
                        draw_person(each, *size, opening * (each is speaker), frame / RATE) for each in seen
                    ]
                    video.picture(add_graphics(np.hstack(parts), captioned if step > RATE / 2 else None))
                    frame += 1
                roles = {speaker: "offscreen"} | {
                    each: "speaking" if each is speaker else "silent" for each in seen
                }
                span = {"start": start, "end": frame / RATE}
                truth += [
                    {**span, "name": each.name, "role": role} for each, role in roles.items() if each.name
                ]
    (HERE / "truth/studio.json").write_text("[\n" + ",\n".join(map(json.dumps, truth)) + "\n]\n")


if __name__ == "__main__":
    main()
