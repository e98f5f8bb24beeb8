"""Keep account of what one stream fails to deliver."""

from index.records.spans import Span

# A recording off the air starts between key frames, so up to this much of its start never decodes.
LEAD_IN_SECONDS = 2.0


class Losses:
    """The stretches lost to errors, and to gaps longer than `longest_gap`."""

    def __init__(self, longest_gap: float) -> None:
        self._longest_gap = longest_gap
        self._spans: list[Span] = []
        self._failing = False
        self._good_until: float | None = None
        # The end of the last frame, whole or not.
        self.end = 0.0

    def fail(self) -> None:
        self._failing = True

    def arrive(self, start: float, end: float, damaged: bool) -> None:
        self.end = end
        if damaged:
            self._failing = True
            return
        if self._good_until is None:
            if self._failing and start > LEAD_IN_SECONDS:
                self._spans.append(Span(0.0, start))
        elif self._failing or start - self._good_until > self._longest_gap:
            self._spans.append(Span(self._good_until, start))
        self._failing, self._good_until = False, end

    def until(self, end: float) -> list[Span]:
        """Everything lost, in a file that ends at `end`."""
        if self._failing or self._good_until is None:
            return [*self._spans, Span(self._good_until or 0.0, end)]
        return self._spans
