"""What the browser fetches besides Streamlit's own pages."""

from starlette.routing import Route

from robustlab.server import files, homework_routes, sweeps

_ROUTES = [
    Route("/api/files/{name}", files.ours),
    Route("/static/js/{name}", files.streamlits),
    Route("/static/css/{name}", files.streamlits),
    Route("/api/sweeps/{token}", sweeps.frames),
    Route("/api/sweeps/{token}/numbers", sweeps.numbers),
    Route("/api/sweeps/{token}/page", sweeps.page),
    Route("/api/glimpses/{visit}", sweeps.glimpse),
    *homework_routes.ROUTES,
]
# Streamlit does not put its base path in front of an app's own routes, so they answer under any.
ROUTES = [Route("/{base:path}" + route.path[1:], route.endpoint, methods=route.methods) for route in _ROUTES]
