"""A visitor without a browser: Streamlit's websocket for the page, and the stage's fetches for the frames."""

import asyncio
import json
import random
import time
from contextlib import suppress
from typing import Any
from urllib.parse import urlencode

import aiohttp
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.proto.WidgetStates_pb2 import WidgetState

REST = 1.0
"""How long a student keeps a slider held at its last value, if its picture has not come."""


class Student:
    """Each action returns the seconds until its first frame has arrived."""

    def __init__(self, url: str, seed: int) -> None:
        self.url, self.random = url, random.Random(seed)
        self.http = aiohttp.ClientSession(cookie_jar=aiohttp.CookieJar(unsafe=True))
        self.socket: Any = None
        self.filling: asyncio.Task[None] | None = None
        self.errors: list[str] = []
        self.sliders: list[dict[str, Any]] = []
        self.stage: dict[str, Any] = {}
        """What the page has told the stage."""
        self.page = self.session = self.stage_id = self.uploader_id = ""
        self.was_told_place = False
        self.pictures: list[float] = []
        """When the drafts and the first frame of the open view arrived."""
        self.inbox: asyncio.Queue[bytes] = asyncio.Queue()

    async def open(self, path: str, query: str) -> float:
        """Open a view in a new tab."""
        if self.socket:
            await self.socket.close()
        start, stream = time.perf_counter(), f"{self.url}/_stcore/stream"
        self.socket = await self.http.ws_connect(stream, protocols=["streamlit"], max_msg_size=0)
        self.page, self.inbox = path, asyncio.Queue()
        self.reading = asyncio.create_task(self._read(self.socket, self.inbox))
        await self._run(query)
        return time.perf_counter() - start

    async def drag(self, slider: dict[str, Any], values: int = 8) -> tuple[list[float], float]:
        """Hold a slider over so many values, a tenth of a second each. The waits meanwhile, and that on release.

        As the stage does, it has one request in flight, skips the values that the thumb has passed, and
        fetches the next value while it has time. A request that is still out on release is dropped.
        """
        texts, waits, had = slider["texts"], list[float](), set[str]()
        first = self.random.randrange(len(texts))
        passed = [texts[min(first + step, len(texts) - 1)] for step in range(values)]

        async def glimpse(text: str, lacks: bool) -> None:
            link = urlencode(self.stage["link"] | {slider["key"]: text})
            await self._get(f"glimpses/{self.stage['visit']}", link=link, lacks=int(lacks))
            had.add(text)

        async def hold() -> None:
            while (step := int(10 * (time.perf_counter() - start))) < values:
                if passed[step] not in had:
                    asked = time.perf_counter()
                    try:
                        await glimpse(passed[step], True)
                    finally:  # A dropped request counts for as long as it was waited for.
                        waits.append(time.perf_counter() - asked)
                with suppress(TimeoutError):
                    async with asyncio.timeout(start + (step + 1) / 10 - time.perf_counter()):
                        await asyncio.gather(
                            *(glimpse(text, False) for text in set(passed[step + 1 : step + 2]) - had)
                        )
                        await asyncio.Future()

        start = time.perf_counter()
        if not slider["slow"]:
            with suppress(TimeoutError):
                await asyncio.wait_for(hold(), values / 10 + REST)
        return waits, await self.change(slider["key"], passed[-1])

    async def change(self, key: str, text: str) -> float:
        start = time.perf_counter()
        report = {"view": self.stage["link"]["view"], "changes": {key: text}, "id": str(start)}
        event = json.dumps([{"event": "changes", "value": report}])
        trigger = WidgetState(
            id=f"$$STREAMLIT_INTERNAL_KEY_{self.stage_id}__events", json_trigger_value=event
        )
        await self._run("", WidgetState(id=self.stage_id, json_value="{}"), trigger)
        return time.perf_counter() - start

    async def upload(self, name: str, content: bytes) -> float:
        start, ask = time.perf_counter(), BackMsg()
        ask.file_urls_request.request_id, ask.file_urls_request.session_id = "file", self.session
        ask.file_urls_request.file_names.append(name)
        await self.socket.send_bytes(ask.SerializeToString())
        while not (reply := await self._next()).HasField("file_urls_response"):
            pass
        (urls,) = reply.file_urls_response.file_urls
        async with self.http.get(
            f"{self.url}/_stcore/health"
        ):  # It sets the cookie that an upload must repeat.
            token = next(cookie.value for cookie in self.http.cookie_jar if "xsrf" in cookie.key)
        form = aiohttp.FormData()
        form.add_field("file", content, filename=name)
        async with self.http.put(
            self.url + urls.upload_url, data=form, headers={"X-Xsrftoken": token}
        ) as sent:
            sent.raise_for_status()
        state = WidgetState(id=self.uploader_id)
        files = state.file_uploader_state_value.uploaded_file_info
        files.add(name=name, size=len(content), file_id=urls.file_id, file_urls=urls)
        await self._run("", state)
        return time.perf_counter() - start

    def sooner(self, wait: float) -> float:
        """From the last action's wait for its frame, the wait for its first picture, which may be a draft."""
        return wait - (self.pictures[-1] - self.pictures[0])

    async def homework(self, key: str) -> None:
        """Have an exercise posed, and a wrong answer marked."""
        asked = {"assignment": "", "student": f"s{self.random.random()}", "key": key, "given": "1"}
        async with self.http.post(f"{self.url}/api/homework/card", json=asked) as response:
            if not response.ok:
                self.errors.append(f"{key}: status {response.status}")

    async def close(self) -> None:
        if self.filling:
            self.filling.cancel()
        await self.http.close()

    async def _read(self, socket: Any, inbox: asyncio.Queue[bytes]) -> None:
        """A browser always listens, and so answers the server's pings."""
        async for message in socket:
            inbox.put_nowait(message.data)

    async def _next(self) -> ForwardMsg:
        return ForwardMsg.FromString(await asyncio.wait_for(self.inbox.get(), 120))

    async def _run(self, query: str, *states: WidgetState) -> None:
        message = BackMsg()
        message.rerun_script.page_name, message.rerun_script.query_string = self.page, query
        message.rerun_script.widget_states.widgets.extend(states)
        await self.socket.send_bytes(message.SerializeToString())
        self.sliders, first = [], None
        while not (reply := await self._next()).HasField("script_finished"):
            self.session = reply.new_session.initialize.session_id or self.session
            element = reply.delta.new_element
            kind = element.WhichOneof("type")
            if kind == "exception":
                self.errors.append(f"{self.page}: {element.exception.message}")
            elif kind == "file_uploader":
                self.uploader_id = element.file_uploader.id
            elif kind == "bidi_component":
                data = json.loads(element.bidi_component.json or "{}")
                if "texts" in data:
                    self.sliders.append(data)
                elif "token" in data:
                    self.stage, self.stage_id, first = data, element.bidi_component.id, self._show(data)
        if first:
            await first.wait()

    def _show(self, data: dict[str, Any]) -> asyncio.Event | None:
        if self.filling:
            self.filling.cancel()
        if not data["token"]:
            if "Choose a file" not in data["problem"]:
                self.errors.append(f"{self.page}: {data['problem']}")
            return None
        first, self.pictures = asyncio.Event(), []
        self.filling = asyncio.create_task(self._fill(data, first))
        self.filling.add_done_callback(lambda _: first.set())
        return first

    async def _get(self, route: str, **query: Any) -> dict[str, Any]:
        try:
            async with self.http.get(
                f"{self.url}/api/{route}", params=query, raise_for_status=True
            ) as response:
                news = await response.json()
        except aiohttp.ClientError as error:
            news = {
                "problem": f"{getattr(error, 'status', type(error).__name__)} from {route.partition('/')[0]}"
            }
        if "problem" in news:
            self.errors.append(f"{self.page}: {news['problem']}")
        self.was_told_place |= bool(news.get("ahead"))
        return news

    async def _fill(self, data: dict[str, Any], first: asyncio.Event) -> None:
        news: dict[str, Any] = {"version": 0}
        stop = 0
        while not news.get("done") and "problem" not in news:
            wish = {"since": news["version"], "stop": stop, "lacks": int(not first.is_set())}
            news = await self._get(f"sweeps/{data['token']}", **wish, link=urlencode(data["link"]))
            if "head" in news:
                stop = news["head"]["axis"]["default"] if news["start"] is None else news["start"]
            if not first.is_set() and (news.get("drafts") or news.get("frames")):
                self.pictures.append(time.perf_counter())
            if news.get("frames"):
                first.set()
