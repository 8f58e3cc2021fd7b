"""Streamlit, the routes, the cache and the queue. Nothing here knows a lesson by name."""

import os

# One thread for each piece of work, and as many pieces as there are cores. OpenMP's own threads would spin
# whenever a core is taken, and make results depend on their number. NumPy and torch read this on import.
os.environ.setdefault("OMP_NUM_THREADS", "1")
