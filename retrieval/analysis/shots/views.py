"""Cluster the shots that show the same camera view."""

from collections.abc import Sequence

import cv2
import numpy as np

from index.records.evidence import Floats

# The mean difference, in CIELAB levels of 255, up to which two colour layouts are one view.
SAME_VIEW = 6.0


def view_of(thumbnail: bytes) -> Floats:
    """A picture's coarse colour layout, which a still camera keeps while people move."""
    image = cv2.imdecode(np.frombuffer(thumbnail, np.uint8), cv2.IMREAD_COLOR)
    assert image is not None
    layout = cv2.resize(image, (8, 6), interpolation=cv2.INTER_AREA)
    return cv2.cvtColor(layout, cv2.COLOR_BGR2LAB).ravel().astype(np.float32)


def cluster_views(layouts: Sequence[Floats]) -> list[int]:
    """Give each shot the nearest earlier view, or a new one. A view is its first shot, so it cannot drift."""
    leaders = np.empty((len(layouts), len(layouts[0])), np.float32)
    count, views = 0, []
    for layout in layouts:
        distances = np.abs(leaders[:count] - layout).mean(axis=1)
        if count and distances.min() < SAME_VIEW:
            views.append(int(distances.argmin()))
        else:
            leaders[count] = layout
            views.append(count)
            count += 1
    return views
