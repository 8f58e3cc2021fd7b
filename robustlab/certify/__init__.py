"""Proofs that no attack exists: interval bounds, Lipschitz constants and randomised smoothing."""

from robustlab.certify.intervals import proven
from robustlab.certify.smoothness import Certificate, lipschitz_radius, smoothed

__all__ = ["Certificate", "lipschitz_radius", "proven", "smoothed"]
