"""What catalogues call their columns."""

from retrieval.sidecars.table import Columns, headed, heading_key


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_DATE = _words("date dates datetime day datum fecha data dato дата 日付 日期 날짜")
_BROADCAST = _words(
    """broadcast broadcasted broadcasting air aired airing tx transmission transmitted telecast shown
    ausstrahlung sendung diffusion emisión emision emissão exibição uitzending trasmissione emisji эфира"""
)
_BOTH = _words(
    """airdate txdate broadcastdate sendedatum sendetag ausstrahlungsdatum uitzenddatum sändningsdatum
    sendedato 放送日 放送年月日 播出日期 방송일"""
)
_FIRST = _words("first 1st original orig premiere première")
_PUBLISHED = _words("programme program show episode release released issue issued publication published")
# Joining words, and notes on how the date is written.
_NEUTRAL = _words("of on the and de di da der van time start utc gmt local iso 8601 yyyy yy mm dd yyyymmdd")


def _broadcast_date(heading: str) -> int | None:
    """Any other word, such as "digitised", "ingest" or "rights", makes it the date of something else."""
    words = set(heading_key(heading).split())
    dated, aired = words & (_DATE | _BOTH), words & (_BROADCAST | _BOTH)
    rest = words - dated - aired - _NEUTRAL
    if dated and aired and rest <= _FIRST | _PUBLISHED:
        return 1 if rest else 0
    if dated and rest <= _FIRST | _PUBLISHED and not rest & _FIRST:
        return 4 if rest else 2 if words != {"day"} else None
    return 3 if aired and rest <= _FIRST and not words & {"time", "start"} else None


def is_about_a_date(heading: str) -> bool:
    return not _DATE.isdisjoint(heading_key(heading).split())


_PATHS = "path", "file path", "full path"
COLUMNS: Columns = {
    "file": headed(
        *("file", "file name", *_PATHS, "video file", "video file name", "media file", "video", "media"),
        *("datei", "dateiname", "fichier", "nom du fichier", "archivo", "bestand", "bestandsnaam"),
    ),
    "folder": headed(*_PATHS, "folder", "folder path", "directory"),
    "date": _broadcast_date,
    "channel": headed(
        *("channel", "channel name", "tv channel", "broadcast channel", "tx channel", "network", "station"),
        *("network name", "station name", "broadcaster", "service", "service name"),
        *("sender", "kanal", "chaîne", "canal", "cadena", "canale", "zender"),
    ),
    "programme": headed(
        *("programme", "program", "programme name", "program name", "programme title", "program title"),
        *("show", "show name", "show title", "series", "series name", "series title", "title"),
        *("sendung", "émission", "programa", "programma", "titel", "titre", "título"),
    ),
}
