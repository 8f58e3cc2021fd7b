import re
import signal
import subprocess
import sys
import time
from contextlib import suppress
from urllib.request import urlopen

import pytest

from robustlab import InputError, cli
from robustlab.publish import lecture, prepared, site
from tools import driving

LINK = {"view": "four", "eps": "0.1"}


@pytest.mark.parametrize(
    "written",
    [
        "boosting?view=four&eps=0.1",
        "`boosting?view=four&eps=0.1`",
        "- /boosting?view=four&eps=0.1",
        "[Four points](boosting?view=four&amp;eps=0.1 'Title')",
        "http://localhost:8501/boosting?view=four&eps=0.1",
        "<https://example.edu/course/robustlab/boosting?view=four&eps=0.1&embed=true>",
    ],
)
def test_a_link_may_be_written_in_any_usual_way(written):
    title, slide = lecture.parse(f"# Talk\n\n## Why?\n{written}\n\nAsk **first**.").slides
    assert (title.heading, slide.heading, slide.line) == ("Talk", "Why?", 4)
    assert (slide.path, slide.link, slide.words) == ("boosting", LINK, "<p>Ask <strong>first</strong>.</p>\n")


def test_only_the_first_link_to_a_view_counts_and_text_stays_text():
    text = """---
author: x
---
<!-- ## Not a slide -->
## Words about $x^2$ <script>

See [a paper](https://example.org/lasso) and $\\text{<img src=x>}$.

```
## not a slide
gan?view=race
```

## A view

> ### A part of the notes

Open boosting?view=four&eps=0.1. Later, try gan?view=race.
"""
    title, words, view = lecture.parse(text, "talk").slides
    assert title.heading == "talk" and not words.path and (view.link, view.line) == (LINK, 18)
    assert "<math" in words.heading and not re.search("<script|<img", words.heading + words.words)
    assert "gan?view=race" in view.words and view.data(notes=False)["notes"] == ""


@pytest.mark.parametrize(
    ("link", "named"),
    [
        ("bosting?view=four", "no lesson “bosting”"),
        ("[x](http://localhost:8501/bosting)", "no lesson “bosting”"),
        ("boosting?view=five", "no view “five”"),
        ("boosting?view=four&colour=red", "“colour” is no setting"),
        ("boosting?view=four&gamma=7", "gamma cannot be “7”"),
        ("boosting?view=four&to=7", "to must be"),
    ],
)
@pytest.mark.parametrize("command", [["present"], ["prepare", "--lecture"], ["export", "deck", "--lecture"]])
def test_a_bad_link_stops_each_command_and_names_its_line(link, named, command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text = f"# Talk\n\n## Good\nboosting?view=four\n\n## Bad\nFirst ask.\n{link}\n"
    (tmp_path / "talk.md").write_text(text, "utf-8-sig", newline="\r\n")
    with pytest.raises(SystemExit, match=f"talk.md, line 8: .*{named}"):
        cli.main([*command, "talk.md"])
    assert not (tmp_path / "deck").exists()


@pytest.mark.parametrize(
    ("content", "named"), [("## Ü".encode("utf-16"), "not UTF-8"), (b"# Title", "no slide")]
)
def test_a_file_that_is_no_lecture_is_refused(content, named, tmp_path):
    (tmp_path / "talk.md").write_bytes(content)
    with pytest.raises(InputError, match=named):
        lecture.load(tmp_path / "talk.md")


@pytest.mark.parametrize("name", ["robustness", "gans-and-stableopt"])
def test_the_shipped_lectures_give_what_they_say(name, resnet_weights):
    slides = lecture.load(name).slides
    assert any(slide.link.get("hide") for slide in slides) and any(not slide.path for slide in slides[1:])
    assert not any(re.search(r"[\\$]", slide.heading + slide.words) for slide in slides)


def test_preparing_one_lecture_keeps_another(tmp_path, monkeypatch):
    monkeypatch.setenv(prepared.FOLDER_VARIABLE, str(tmp_path))
    files = [tmp_path / "a.md", tmp_path / "b.md"]
    for file, gamma in zip(files, ("0.02", "0.03"), strict=True):
        file.write_text(f"## Slide\nboosting?view=four&gamma={gamma}")
        cli.main(["prepare", "--lecture", str(file)])
    for slide in (lecture.load(file).slides[1] for file in files):
        assert prepared.find(slide.view.scene, slide.view.settings(slide.link)).done


def test_notes_are_exported_only_when_asked(tmp_path):
    talk = lecture.parse("## Slide\nboosting?view=four\n\nThe answer is 42.")
    for notes in False, True:
        assert ("The answer is 42" in "".join(text for _, text in site.deck(talk, notes=notes))) == notes


@pytest.mark.skipif(sys.platform == "win32", reason="It sends SIGINT.")
@pytest.mark.parametrize(
    ("command", "started"), [("export site", "stage.js"), ("--no-browser --port 0", "URL")]
)
def test_ctrl_c_ends_a_command_without_a_traceback_or_half_a_site(command, started, tmp_path):
    port = driving.free_port()
    words = command.replace(" 0", f" {port}").replace("site", str(tmp_path / "site")).split()
    run = subprocess.Popen(
        [sys.executable, "-u", "-m", "robustlab", *words],
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
    )
    assert any(started in line for line in run.stdout)
    for _ in range(600 if "--port" in command else 0):  # The address is printed a moment before it answers.
        with suppress(OSError), urlopen(f"http://localhost:{port}/_stcore/health"):
            break
        time.sleep(0.1)
    run.send_signal(signal.SIGINT)
    assert "Traceback" not in run.communicate(timeout=120)[0]
    assert not list(tmp_path.iterdir())
