"""The dashboard. Start it with `robustlab`, or with `streamlit run app.py`."""

import streamlit as st
from starlette.middleware import Middleware

from robustlab.server.connection import WithoutErrorDialogs
from robustlab.server.files import PlotlyAhead
from robustlab.server.routes import ROUTES
from robustlab.server.site import navigate


def main() -> None:
    navigate()


app = st.App(main, routes=ROUTES, middleware=[Middleware(WithoutErrorDialogs), Middleware(PlotlyAhead)])
