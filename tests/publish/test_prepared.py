import shutil

import orjson
import pytest

from robustlab.lessons import catalogue
from robustlab.publish import prepared
from robustlab.server import registry


@pytest.fixture
def view(tmp_path, monkeypatch):
    """One quick lesson is prepared, in a folder of its own."""
    monkeypatch.setenv(prepared.FOLDER_VARIABLE, str(tmp_path / "cache"))
    monkeypatch.setattr(catalogue, "TOPICS", {"boosting": catalogue.TOPICS["boosting"]})
    assert "boosting?view=four" in list(prepared.prepare())
    yield catalogue.lesson("boosting").views[0]
    prepared.fingerprint.cache_clear()


def test_a_prepared_view_is_served_whole_and_equals_the_live_one(view):
    served = registry.find(registry.register(view.scene, view.settings({}))).build()
    live = prepared.Sweep(view.scene(view.settings({}))).finish()
    assert served.done and b"Computed ahead" in served.head
    assert orjson.loads(served.news())["frames"] == orjson.loads(live.news())["frames"]


def test_other_code_or_a_damaged_file_is_never_served(view, tmp_path, monkeypatch):
    copy = shutil.copytree(
        prepared.PACKAGE, tmp_path / "robustlab", ignore=shutil.ignore_patterns("__pycache__")
    )
    monkeypatch.setattr(prepared, "PACKAGE", copy)
    before, settings = set(prepared.folder().iterdir()), view.settings({})
    (copy / "errors.py").write_text("# changed")
    prepared.fingerprint.cache_clear()
    assert prepared.find(view.scene, settings) is None
    list(prepared.prepare())
    assert prepared.find(view.scene, settings) and not before & set(prepared.folder().iterdir())
    for file in prepared.folder().iterdir():
        file.write_bytes(file.read_bytes()[:100])
    assert prepared.find(view.scene, settings) is None
