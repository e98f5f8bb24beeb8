import re

import retrieval
from tests.made_up import CLASSIC, ROOT, part, write_video

PAGE = (ROOT / "docs" / "python.md").read_text()


def test_the_documented_example_runs(tmp_path, monkeypatch, capsys, made_up_videos):
    write_video(tmp_path / "archive" / "news.mp4", part("a", "Ann Lee"))
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(
        retrieval.Library.index, "__defaults__", (CLASSIC, retrieval.Batch(), retrieval.Hooks())
    )
    exec(re.search(r"```python\n(.*?)```", PAGE, re.S)[1], {})
    assert capsys.readouterr().out == "news.mp4 indexed \nnews.mp4 0.0 10.0 0.81\n"


def test_every_documented_method_exists():
    methods = set(re.findall(r"`([a-z_]+)\(", PAGE))
    assert methods and methods <= set(dir(retrieval.Library))
