"""A PBCore 2.1 description of a video, with its people as contributors."""

from collections.abc import Mapping
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from index.records.analysis import Analysis
from index.records.answers import Role, Video
from index.records.names import plain_words
from retrieval.exports.documents.owners import stretches
from retrieval.exports.documents.transcript import stamp
from retrieval.exports.lines import one_line

NAMESPACE = "http://www.pbcore.org/PBCore/PBCoreNamespace.html"
_ROLES = {Role.SPEAKING: "Speaker", Role.SILENT: "Appearing", Role.OFFSCREEN: "Voice"}
# The last word of a catalogue's heading that says which element its column is. The rest are annotations.
_IDENTIFIERS, _RIGHTS = ("identifier", "id", "guid"), ("rights", "copyright", "licence", "license")
_TITLES, _DESCRIPTIONS = ("title",), ("description", "summary", "synopsis")


def pbcore_text(analysis: Analysis) -> str:
    """Elements come in the order that the schema sets."""
    video, root = analysis.video, Element("pbcoreDescriptionDocument", xmlns=NAMESPACE)
    broadcasts, details = (video.broadcast, *video.repeats), video.broadcast.details
    for each in broadcasts:
        if each.date:
            _add(root, "pbcoreAssetDate", each.date, dateType="Broadcast", annotation=each.channel)
    for heading, cell in (_columns(details, _IDENTIFIERS) | {"SHA-256": video.content}).items():
        _add(root, "pbcoreIdentifier", cell, source=heading)
    titles = {"Program": video.broadcast.programme} if video.broadcast.programme else {}
    for heading, cell in (titles | _columns(details, _TITLES) or {"File name": video.path.stem}).items():
        _add(root, "pbcoreTitle", cell, titleType=heading)
    for heading, cell in (_columns(details, _DESCRIPTIONS) or {"": ""}).items():
        _add(root, "pbcoreDescription", cell, descriptionType=heading)
    _add_contributors(root, analysis)
    for channel in dict.fromkeys(each.channel for each in broadcasts if each.channel):
        _add(publisher := _add(root, "pbcorePublisher"), "publisher", channel)
        _add(publisher, "publisherRole", "Broadcaster")
    for heading, cell in _columns(details, _RIGHTS).items():
        _add(_add(root, "pbcoreRightsSummary"), "rightsSummary", cell, annotation=heading)
    _add_file(_add(root, "pbcoreInstantiation"), video)
    placed = _columns(details, (*_IDENTIFIERS, *_RIGHTS, *_TITLES, *_DESCRIPTIONS))
    for heading in (heading for heading in details if heading not in placed):
        _add(root, "pbcoreAnnotation", details[heading], annotationType=heading)
    ElementTree.indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{ElementTree.tostring(root, "unicode")}\n'


def _add_contributors(root: Element, analysis: Analysis) -> None:
    """A contributor has one start and one end, so a person comes once for each stretch."""
    for role, term in _ROLES.items():
        for span, hit in stretches(hit for hit in analysis.hits if hit.role is role):
            _add(
                contributor := _add(root, "pbcoreContributor"),
                "contributor",
                hit.name or f"Unnamed person {hit.person}",
                ref=hit.authority,
                annotation=hit.person,
                startTime=stamp(round(span.start * 1000)),
                endTime=stamp(round(span.end * 1000)),
            )
            _add(contributor, "contributorRole", term, annotation=role)


def _add_file(file: Element, video: Video) -> None:
    _add(file, "instantiationIdentifier", video.path.name, source="File name")
    _add(file, "instantiationLocation", video.path)
    _add(file, "instantiationMediaType", "Moving Image" if video.width else "Sound")
    if video.timecode:
        _add(file, "instantiationTimeStart", video.timecode)
    _add(file, "instantiationDuration", stamp(round(video.seconds * 1000)))
    if video.width:
        _add(track := _add(file, "instantiationEssenceTrack"), "essenceTrackType", "Video")
        rate = video.frame_rate[0] / video.frame_rate[1]
        _add(track, "essenceTrackFrameRate", f"{rate:.5g}", unitsOfMeasure="fps")
        _add(track, "essenceTrackFrameSize", f"{video.width}x{video.height}")


def _columns(details: Mapping[str, str], endings: tuple[str, ...]) -> dict[str, str]:
    return {
        heading: cell for heading, cell in details.items() if "".join(plain_words(heading)[-1:]) in endings
    }


def _add(parent: Element, tag: str, text: object = "", **attributes: str | None) -> Element:
    element = ElementTree.SubElement(parent, tag, {k: one_line(v) for k, v in attributes.items() if v})
    element.text = one_line(str(text))
    return element
