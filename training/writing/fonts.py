"""The installed fonts that can write a language."""

import re
import subprocess
from functools import cache

# Faces that television would not use.
_ODD = re.compile(
    r"(?i)thin|hairline|light|math|mono|display|nastaliq|rashi|pen|brush|pilgi|gungseo|yad|stam|dinaru|ktav"
)


@cache
def fonts_for(code: str) -> list[str]:
    pattern = f":lang={'zh-cn' if code == 'zh' else code}:outline=true"
    listed = subprocess.run(
        ["fc-list", "-f", "%{file}\n", pattern], capture_output=True, text=True, check=True
    )
    paths = sorted(set(listed.stdout.splitlines()))
    return [
        path
        for path in paths
        if path.endswith((".ttf", ".otf", ".ttc"))
        and not _ODD.search(path.rpartition("/")[2].replace("Open", ""))
    ]
