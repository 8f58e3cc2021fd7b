"""The controls as Streamlit widgets.

A widget only shows a value, and reports a change to the visitor's memory. Streamlit's own URL binding is not
used: it puts labels in links and adds a history entry for each change.
"""

import base64
import io
import re
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import streamlit as st
from PIL import Image
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.uploaded_file_manager import UploadedFile

from robustlab.server import components, downloads
from robustlab.stage import Click, Controls, clicks, numerals, strokes
from robustlab.stage.numerals import write
from robustlab.stage.uploads import Upload

T = TypeVar("T")
BUTTON_ROW = 30
"""How many characters fit the sidebar as a row of buttons, counting three for each gap."""


def literal(text: str) -> str:
    """Text that Markdown shows as it is."""
    return re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", text)


def shown(name: str, value: Any, report: Callable[[Any], object]) -> dict[str, Any]:
    """The arguments that make the widget `name` show `value`, and `report` the visitor's changes."""
    if st.session_state.get(name) != value:
        st.session_state[name] = value
    return {"key": name, "on_change": lambda: report(st.session_state[name])}


class Widgets(Controls):
    def draw(self, kind: str, key: str, label: str, help: str, value: Any, **details: Any) -> None:
        super().draw(kind, key, label, help, value, **details)
        getattr(self, f"_draw_{kind}")(key, label, help, value, **details)

    def caption(self, text: str) -> None:
        st.caption(literal(text))

    @contextmanager
    def more(self, label: str = "More settings") -> Iterator[None]:
        with super().more(label), st.expander(label):
            yield

    def fetch(self, label: str, job: Callable[[Callable[[float], object] | None], object]) -> None:
        """Only the page's own thread may draw, so it watches a download that all visitors share."""
        bar, download = st.empty(), downloads.join(job)
        while not download.ends_within(0.2):
            bar.progress(download.fraction, label)
        bar.empty()
        download.outcome.result()

    def read(self, file: Upload, reader: Callable[..., T], **options: Hashable) -> T:
        with st.spinner("Reading the file"):
            return super().read(file, reader, **options)

    def bound(self, kind: str, key: str, value: Any, text: Callable[[Any], str] = str) -> dict[str, Any]:
        """The arguments that make a widget show `value` and report changes."""
        # Each scope and each default has its own widget. Otherwise a browser that still shows the old scope's
        # value, or an old guess, would report it as the visitor's choice.
        name = f"{kind}-{key}-{hash((self.scopes[key], self.defaults[key]))}"
        return shown(name, value, lambda chosen: self.set(key, text(chosen)))

    def _draw_upload(self, key: str, label: str, help: str, value: None, megabytes: int) -> None:
        """The uploader only takes a file in, and is then replaced. The lesson's memory holds the file."""
        files, name = self.memory.files, f"upload-{key}-{st.session_state.get('uploads', 0)}"

        def take() -> None:
            # A quick second click reports the uploader once more, with its file gone.
            if isinstance(file := st.session_state.get(name), UploadedFile) and (
                context := get_script_run_ctx()
            ):
                files[key] = Upload(file.name, file.getvalue())
                context.uploaded_file_mgr.remove_file(context.session_id, file.file_id)  # type: ignore[attr-defined]
                st.session_state.uploads = st.session_state.get("uploads", 0) + 1

        def remove() -> None:
            files.pop(key, None)

        help += " The file does not travel with the link."
        st.file_uploader(label, key=name, help=help, max_upload_size=megabytes, on_change=take)
        if key in files:
            with st.container(horizontal=True, vertical_alignment="center", key=f"held-{key}"):
                st.text(files[key].name, width="stretch")
                st.button("Remove", f"remove-{key}", on_click=remove, type="tertiary")

    def _draw_choice(self, key: str, label: str, help: str, value: str, options: Mapping[str, str]) -> None:
        keys = list(options)
        if len(keys) <= 4 and sum(len(text) + 3 for text in options.values()) <= BUTTON_ROW:
            st.segmented_control(
                label,
                keys,
                format_func=lambda option: literal(options[option]),
                required=True,
                help=help,
                width="stretch",
                **self.bound("buttons", key, value),
            )
        else:
            st.selectbox(
                label, keys, format_func=options.__getitem__, help=help, **self.bound("menu", key, value)
            )

    def _draw_gallery(
        self, key: str, label: str, help: str, value: str, pictures: Mapping[str, Path]
    ) -> None:
        def thumbnail(name: str) -> str:
            return f"![{name}]({_thumbnail(pictures[name])})"

        bound = self.bound("gallery", key, value)
        st.pills(label, list(pictures), format_func=thumbnail, required=True, help=help, wrap=True, **bound)

    def _draw_several(
        self, key: str, label: str, help: str, value: list[str], options: Mapping[str, str]
    ) -> None:
        bound = self.bound("several", key, value, ",".join)
        st.multiselect(label, list(options), format_func=options.__getitem__, help=help, **bound)

    def _draw_toggle(self, key: str, label: str, help: str, value: bool) -> None:
        st.toggle(label, help=help, **self.bound("toggle", key, value, lambda on: str(int(on))))

    def _draw_slider(
        self,
        key: str,
        label: str,
        help: str,
        value: float,
        stops: Sequence[float],
        text: Callable[[float], str],
        slow: bool,
    ) -> None:
        stops = sorted(({write(stop): stop for stop in stops} | {write(value): value}).values())
        data = {"key": key, "label": label, "help": help, "slow": slow, "stop": stops.index(value)}
        data |= {"texts": [*map(write, stops)], "labels": [*map(text, stops)]}
        components.component("slider")(key=f"slider-{key}", data=data)

    def _draw_box(self, key: str, label: str, help: str, value: int, span: tuple[int, int]) -> None:
        st.number_input(label, *span, help=help, **self.bound("box", key, value))

    def _draw_text(self, key: str, label: str, help: str, value: str, limit: int) -> None:
        st.text_input(label, max_chars=limit, help=help, **self.bound("text", key, value))

    def _draw_clicks(self, key: str, label: str, help: str, value: tuple[Click, ...], only_x: bool) -> None:
        full = f" (no more than {clicks.MOST})" if len(value) == clicks.MOST else ""
        st.caption(label + full, help=help)
        with st.container(horizontal=True):
            for action, kept in ("Undo", value[:-1]), ("Clear", ()):
                change = key, clicks.encode(kept)
                st.button(action, f"{action}-{key}", on_click=self.set, args=change, disabled=not value)
        name, example = f"point-{key}", "0.5" if only_x else "0.5; 0.2"

        def typed() -> None:
            if place := numerals.parse_several(st.session_state[name], 1 if only_x else 2):
                self.set(key, clicks.encode((*value, Click(place[0], 0 if only_x else place[1]))))
                st.session_state[name] = ""

        what = "x" if only_x else "x; y"
        if st.text_input(f"Or type {what}", key=name, on_change=typed, placeholder=example, help=help):
            st.caption(f"That cannot be read. Type {what}, such as {example}")

    def _draw_sketch(self, key: str, label: str, help: str, value: str) -> None:
        name = f"pad-{key}"
        st.caption(label, help=help)
        components.component("pad")(
            key=name,
            data={
                "code": value,
                "label": label,
                "alphabet": strokes.ALPHABET,
                "limit": strokes.MOST_CHARACTERS,
            },
            on_drawn_change=lambda: self.set(key, str(st.session_state[name].drawn["code"])),
        )


@cache
def _thumbnail(path: Path) -> str:
    file = io.BytesIO()
    with Image.open(path) as picture:
        picture.convert("RGB").resize((112, 112)).save(file, "JPEG", quality=80)
    return "data:image/jpeg;base64," + base64.b64encode(file.getvalue()).decode()
