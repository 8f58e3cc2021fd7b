"""The front page: every lesson at a glance."""

from robustlab.server import home

home.show()
