"""The application: routes behind the guard."""

from collections.abc import Callable
from importlib.metadata import version

from fastapi import FastAPI
from fastapi.middleware.cors import CORSMiddleware

from canvas_daemon.api.guard import Guard
from canvas_daemon.api.models import Health
from canvas_daemon.api.refusals import explain_refusals
from canvas_daemon.api.routes import refusals, review_routes
from canvas_daemon.vault.scanning import require_vault
from canvas_daemon.workspace.setup import Setup
from canvas_daemon.workspace.workspace import Workspace


def build_app(current_setup: Callable[[], Setup], on_write: Callable[[], None]) -> FastAPI:
    app = FastAPI(
        title="canvas-daemon",
        version=version("canvas-daemon"),
        description="`canvas-daemon token` shows the bearer token.",
        redoc_url=None,
        redirect_slashes=False,
        generate_unique_id_function=lambda route: route.name,
    )
    app.include_router(review_routes(current_setup, on_write))
    explain_refusals(app)

    @app.get("/health", responses=refusals(400, 413, 503))
    def health() -> Health:
        """Whether the daemon has problems. It needs no token."""
        with Workspace(current_setup()) as workspace:
            require_vault(workspace.setup.vault)
            problems = len(workspace.journal.problems.all())
        return Health(status="degraded" if problems else "ok", problems=problems)

    app.add_middleware(Guard, current_setup=current_setup)
    # Outside the guard, since a browser's preflight carries no token.
    if origins := current_setup().config.api.cors_origins:
        app.add_middleware(
            CORSMiddleware,
            allow_origins=origins,
            allow_methods=("GET", "POST"),
            allow_headers=("Authorization", "Idempotency-Key"),
        )
    return app
