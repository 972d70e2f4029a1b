"""The service as a FastAPI application."""

import mimetypes
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version
from pathlib import Path
from typing import Any

from fastapi import FastAPI, HTTPException, Request, Response
from fastapi.responses import FileResponse
from fastapi.staticfiles import StaticFiles
from fastapi_offline import FastAPIOffline
from prometheus_client import CONTENT_TYPE_LATEST

from lkb.errors import LkbError
from lkb.service.limits import LIMITS
from lkb.service.middleware import Metrics, Middleware
from lkb.service.queries import EDITS
from lkb.service.responses import error_response
from lkb.service.routes import add_query
from lkb.service.runner import Runner
from lkb.service.service import Service
from lkb.service.settings import Settings
from lkb.sources.catalogue import catalogue

STATIC = Path(__file__).parent / "static"
# What the page needs to credit a source, and to show how votes add up.
_SOURCE_FIELDS = ("homepage", "citation", "votes", "among_ten", "counts_ten", "parents")


def _add_server_routes(app: FastAPI, service: Service, metrics: Metrics) -> None:
    @app.get("/api/service", tags=["server"], summary="Show what this server offers.")
    async def offers() -> dict[str, Any]:
        return {
            "version": app.version,
            "graphs": service.kb.graphs,
            "variety": service.kb.variety,
            "queries": list(service.queries),
            "limits": LIMITS,
            "sources": {
                name: {field: getattr(source, field) for field in _SOURCE_FIELDS}
                for name, source in catalogue().items()
            },
            "page_parts": list(service.page_parts),
        } | service.offers

    @app.get("/health", tags=["server"], summary="Tell whether the database can be read.")
    async def health() -> dict[str, str]:
        return {"status": "ok", "version": app.version, "content_id": service.kb.content_id}

    @app.get("/metrics", tags=["server"], summary="Prometheus metrics.", response_class=Response)
    def exposition() -> Response:
        return Response(metrics.exposition(), media_type=CONTENT_TYPE_LATEST)

    @app.exception_handler(LkbError)
    async def refused(_request: Request, error: Exception) -> Response:
        return error_response(error)

    @app.exception_handler(404)
    async def not_found(request: Request, _error: Exception) -> Response:
        detail = "there is nothing at this address; /docs lists the routes"
        if request.scope["path"].removeprefix("/api/") in EDITS:
            detail = "this server is read-only; it takes edits when started with --token"
        return error_response(HTTPException(404, detail))


def _add_page(app: FastAPI, service: Service) -> None:
    # Windows' registry may call these plain text, and a browser then refuses them.
    mimetypes.add_type("text/javascript", ".js")
    mimetypes.add_type("text/css", ".css")
    mimetypes.add_type("image/svg+xml", ".svg")

    @app.api_route("/", methods=["GET", "HEAD"], include_in_schema=False)
    async def page() -> Response:
        return FileResponse(STATIC / "index.html")

    app.mount("/static", StaticFiles(directory=STATIC))
    for name, folder in service.page_parts.items():
        app.mount(f"/parts/{name}", StaticFiles(directory=folder))


@asynccontextmanager
async def _lifespan(app: FastAPI) -> AsyncIterator[None]:
    app.state.runner.start()
    try:
        yield
    finally:
        app.state.runner.stop()


def create_app(settings: Settings | None = None) -> FastAPI:
    """Return the application, for any ASGI server or test client."""
    service, metrics = Service(settings or Settings()), Metrics()
    app = FastAPIOffline(
        title="lkb-pt",
        summary="A semantic network of Portuguese, and sentence similarity on it.",
        version=version("lkb-pt"),
        redoc_url=None,
        favicon_url="static/icon.svg",
        swagger_ui_parameters={"defaultModelsExpandDepth": -1, "validatorUrl": None},
        lifespan=_lifespan,
        redirect_slashes=False,
    )
    app.state.service, app.state.runner = service, Runner(service)
    for name, model in service.queries.items():
        add_query(app.router, name, model, service, app.state.runner)
    for router in service.routers:
        app.include_router(router)
    _add_server_routes(app, service, metrics)
    _add_page(app, service)
    app.add_middleware(Middleware, hosts=service.settings.hosts, metrics=metrics)
    return app
