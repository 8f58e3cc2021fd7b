"""A quiet notice while the server is away. Streamlit's own dialog would take the keyboard in mid-sentence."""

import streamlit as st
from starlette.types import ASGIApp, Message, Receive, Scope, Send

NOTICE = "The server is not answering. What you type in the homework is still saved in this browser."


def notice() -> None:
    """The styles show it whenever the page is not connected."""
    st.html(f'<div class="server-away" role="status">{NOTICE}</div>')


class WithoutErrorDialogs:
    """Streamlit's page asks its host whether to show error dialogs, and Streamlit has no option for the answer."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def changed(message: Message) -> None:
            if "body" in message:  # The space keeps the length that the headers have announced.
                message["body"] = message["body"].replace(b'ErrorDialogs":false', b'ErrorDialogs":true ')
            await send(message)

        if scope["type"] == "http" and scope["path"].endswith("/_stcore/host-config"):
            uncompressed = [header for header in scope["headers"] if header[0] != b"accept-encoding"]
            await self.app({**scope, "headers": uncompressed}, receive, changed)
        else:
            await self.app(scope, receive, send)
