#!/usr/bin/env bash
# Make a library from the example with the `retrieve` of a release, and keep it with that release's answers.
# Usage: make.sh FORMAT, with the neural kit's models at hand and the right to write /archive.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
export RETRIEVE_LIBRARY=/archive/library
mkdir /archive && cd /archive
trap 'rm -r /archive' EXIT

cp "$here/../../../../examples/studio.mp4" .
ffmpeg -v error -i studio.mp4 -c copy -metadata title=repeat repeat.mp4
ffmpeg -v error -ss 1 -i studio.mp4 -frames:v 1 maria.png
printf '%s\n\n' $'1\n00:00:00,500 --> 00:00:05,000\nMARIA LINDGREN: Good evening.' \
    $'2\n00:00:12,500 --> 00:00:16,500\nHELEN OKAFOR: Nitrate burns.' >studio.srt

retrieve index .
retrieve forget "Helen Okafor" --yes
retrieve enroll "Mia Lindgren" maria.png
retrieve name p3 "Nora Voss" --alias "The Narrator"
retrieve split p1 --video repeat.mp4
retrieve merge p1 p4
retrieve split p1 --video studio.mp4 --at 27
retrieve name p5 "Stella Marsh"

python -c '
import json, sys, zipfile, subprocess
def answer(*words):
    return json.loads(subprocess.check_output(["retrieve", *words, "--json"]))
people = answer("people")
answers = {"people": people, "edits": answer("edits"), "videos": answer("videos")}
answers["hits"] = {each["person"]: answer("query", each["person"]) for each in people}
subprocess.run(["retrieve", "export", "studio.mp4", "export.json"], check=True)
with zipfile.ZipFile(sys.argv[1], "w", zipfile.ZIP_DEFLATED) as kept:
    kept.write("library/library.sqlite", "library.sqlite")
    kept.write("export.json")
    kept.writestr("answers.json", json.dumps(answers))
' "$here/format_$1.zip"
