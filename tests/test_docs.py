"""The manual's code runs, and its links lead somewhere."""

import re
from urllib.parse import parse_qsl

import pytest

from robustlab.lessons import catalogue
from robustlab.paths import SITE
from robustlab.publish import lecture
from robustlab.stage import links

PAGES = [SITE / "README.md", *sorted(SITE.glob("docs/*.md"))]


def test_the_worked_view_and_the_example_lecture_run(tmp_path):
    def block(page, language):
        return re.search(rf"```{language}\n(.*?)```", (SITE / "docs" / page).read_text("utf-8"), re.S)[1]

    exec(block("architecture.md", "python"), {})
    (tmp_path / "talk.md").write_text(block("teaching.md", "markdown"), "utf-8")
    assert [slide.path for slide in lecture.load(tmp_path / "talk.md").slides] == [
        "",
        "attacks",
        "",
        "attacks",
    ]


def test_the_notebook_examples_run():
    blocks = re.findall(r"```python\n(.*?)```", (SITE / "docs" / "notebooks.md").read_text("utf-8"), re.S)
    assert len(blocks) >= 5
    for block in blocks:
        exec(block, {})


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files_and_views_that_exist(page, resnet_weights):
    for target in re.findall(r"\]\(([^)#]+)", re.sub(r"(?s)```.*?```", "", page.read_text("utf-8"))):
        if found := re.fullmatch(r"http://localhost:8501/(\w+)\?(.*)", target):
            assert links.faults(catalogue.lesson(found[1]), dict(parse_qsl(found[2]))) == [], target
        elif not target.startswith("http"):
            assert (page.parent / target).exists(), target
