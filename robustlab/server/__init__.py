"""Streamlit, the routes, the cache and the queue. Nothing here knows a lesson by name."""
