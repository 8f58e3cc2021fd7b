"""What a lesson is made of: views, controls, scenes, and the stage that shows them. No Streamlit."""

from robustlab.stage.clicks import Click
from robustlab.stage.controls import Controls
from robustlab.stage.gradual import Gradual
from robustlab.stage.lesson import Lesson, Topic, View
from robustlab.stage.panels import Bar, Bars, Line, Lines, Picture, Plot, Sign
from robustlab.stage.scene import Axis, Batch, Frame, Scene, Updates, abandonable, singly

__all__ = [
    "Axis",
    "Bar",
    "Bars",
    "Batch",
    "Click",
    "Controls",
    "Frame",
    "Gradual",
    "Lesson",
    "Line",
    "Lines",
    "Picture",
    "Plot",
    "Scene",
    "Sign",
    "Topic",
    "Updates",
    "View",
    "abandonable",
    "singly",
]
