"""The one kind of error that users are meant to read."""


class RetrieveError(Exception):
    """One line that says what happened, to which file, and what to do next."""
