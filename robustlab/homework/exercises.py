"""Every exercise, by key. Each lesson's folder has an `exercises` module with its `EXERCISES`.

Those modules import the mathematics inside `pose`, so that listing the exercises loads nothing heavy.
"""

from importlib import import_module

from robustlab.lessons import catalogue
from robustlab.stage.exercise import Exercise

ALL: dict[str, Exercise] = {
    exercise.key: exercise
    for path in catalogue.TOPICS
    for exercise in import_module(f"robustlab.lessons.{path}.exercises").EXERCISES
}
