"""A transport stream's tables of programmes and of their names, which PyAV does not pass on."""

import re
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from typing import BinaryIO

PACKET_BYTES = 188
BLOCK_BYTES = 2**20
# The packets of one table lie within this much of the stream.
TABLE_REACH_BYTES = 2**17
PROGRAMME_LIST, PROGRAMME_MAP, SERVICES = 0x00, 0x02, 0x42
_SERVICE_DESCRIPTOR = 0x48
# A packet in which such a table may begin. Searching for it needs no packet size, and survives a cut.
_TABLE_START = re.compile(rb"\x47[\x40-\x7f].(?:[\x10-\x1f]\x00[\x00\x02\x42]|[\x30-\x3f])", re.DOTALL)
# MPEG's checksum is zlib's, with the bits of each byte in the other order.
_MIRRORED = bytes(int(f"{byte:08b}"[::-1], 2) for byte in range(256))
# What the first byte of a name says of its characters, by DVB's annex A.
_CHARACTER_SETS = {n: f"iso8859-{n + 4}" for n in (1, 2, 3, 4, 5, 6, 7, 9, 10, 11)} | {
    0x11: "utf-16-be",
    0x15: "utf-8",
}


@dataclass(frozen=True)
class Table:
    offset: int
    kind: int
    # For a programme's map, the programme.
    number: int
    body: bytes


def tables_in(file: BinaryIO, start: int) -> Iterator[Table | int]:
    """Each whole table from `start` on, and now and then the offset that the search has reached."""
    while file.seek(start) >= 0 and (block := file.read(BLOCK_BYTES + TABLE_REACH_BYTES)):
        for found in _TABLE_START.finditer(block, 0, BLOCK_BYTES + 6):
            if found.start() < BLOCK_BYTES and (section := _section(block, found.start())):
                yield Table(start + found.start(), section[0], int.from_bytes(section[3:5]), section[8:-4])
        yield (start := start + BLOCK_BYTES)


def streams_in(programme_map: Table) -> dict[int, int]:
    """The type of each of a programme's streams, by its PID."""
    body = programme_map.body
    entries = _entries(body[4 + _length(body[2:4]) :])
    return {int.from_bytes(head[1:3]) & 0x1FFF: head[0] for head, _ in entries}


def names_in(services: Table) -> dict[int, str]:
    """The name of each programme's channel."""
    names = {}
    for head, descriptors in _entries(services.body[3:]):
        while len(descriptors) > 4:
            if descriptors[0] == _SERVICE_DESCRIPTOR and (name := descriptors[4 + descriptors[3] :]):
                names[int.from_bytes(head[:2])] = _text(name[1 : 1 + name[0]])
            descriptors = descriptors[2 + descriptors[1] :]
    return names


def _section(block: bytes, at: int) -> bytes | None:
    payload = _payload(block, at)
    section = payload[1 + payload[0] :] if payload else b""
    if len(section) < 3 or section[0] not in (PROGRAMME_LIST, PROGRAMME_MAP, SERVICES) or section[1] < 0xB0:
        return None
    whole, sequel = 3 + _length(section[1:3]), bytes([0x47, block[at + 1] & 0x3F, block[at + 2]])
    while len(section) < whole and (at := block.find(sequel, at + PACKET_BYTES, at + TABLE_REACH_BYTES)) >= 0:
        section += _payload(block, at)
    return section[:whole] if zlib.crc32(section[:whole].translate(_MIRRORED)) == 0xFFFFFFFF else None


def _payload(block: bytes, at: int) -> bytes:
    packet = block[at : at + PACKET_BYTES]
    return packet[5 + packet[4] :] if len(packet) > 4 and packet[3] & 0x20 else packet[4:]


def _entries(data: bytes) -> Iterator[tuple[bytes, bytes]]:
    """Both tables list five bytes that end in a length, then descriptors of that length."""
    while len(data) >= 5:
        end = 5 + _length(data[3:5])
        yield data[:5], data[5:end]
        data = data[end:]


def _length(pair: bytes) -> int:
    return int.from_bytes(pair) & 0xFFF


def _text(data: bytes) -> str:
    if data[:2] == b"\x10\x00" and data[2:] and 0 < data[2] < 16 and data[2] != 12:
        text = data[3:].decode(f"iso8859-{data[2]}", "replace")
    elif data and data[0] < 0x20:
        text = data[1:].decode(_CHARACTER_SETS.get(data[0], "ascii"), "replace")
    else:
        from ttconv.stl import iso6937

        text = iso6937.decode(re.sub(rb"[\x80-\x9f]", b"", data), "replace")[0]
    # Control codes mark the name's short form.
    return "".join(filter(str.isprintable, text)).strip()
