"""A visitor's file, read once however often the page runs."""

import secrets
import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any

from robustlab.errors import InputError

READERS = ThreadPoolExecutor(2, thread_name_prefix="reader")
"""All visitors share these, which bounds the memory that reading takes."""


class Upload:
    def __init__(self, name: str, data: bytes) -> None:
        self.name, self.id = name, secrets.token_hex(8)
        self._data = data
        self._options: dict[str, Any] | None = None
        self._reading: Future[Any] = Future()
        self._lock = threading.Lock()

    def read(self, reader: Callable[..., Any], options: dict[str, Any]) -> Future[Any]:
        """`reader(data, **options)`, or the InputError that it raised. Only new options read the file again."""
        with self._lock:
            if options != self._options:
                self._reading.cancel()
                self._options, self._reading = options, READERS.submit(_attempt, reader, self._data, options)
                if not options:  # There is no other way to read it.
                    self._data = b""
            return self._reading


def _attempt(reader: Callable[..., Any], data: bytes, options: dict[str, Any]) -> Any:
    try:
        return reader(data, **options)
    except InputError as error:
        return InputError(str(error))  # Without the traceback, which holds the reader's working copies.
