"""Rendered walkers, seen from the side by one small camera."""

import cv2
import numpy as np

from examples.make_rig import RATE, SECONDS, View, Walker, room
from retrieval.media.encoding.writer import Writer

SIDE_ON, SMALL = View(np.array([0.0, -4.5, 1.2])), (240, 180)


def pictures(*walkers):
    for time in np.arange(0, SECONDS, 1 / RATE):
        picture = room(0)
        for walker in walkers:
            walker.draw(picture, SIDE_ON, time)
        yield cv2.resize(picture, SMALL, interpolation=cv2.INTER_AREA)


def write_walk(path, person, occasion=0):
    with Writer(path, SMALL, RATE, preset="ultrafast") as writer:
        for picture in pictures(Walker(person, occasion, np.pi * occasion, 0)):
            writer.picture(picture)
    return path
