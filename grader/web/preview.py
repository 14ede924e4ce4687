"""The application of `grader serve --watch`: an author's preview of one sheet, with its key."""

from flask import Flask
from markupsafe import Markup

from grader.render.html import get_environment
from grader.services.preview import SheetPreview
from grader.web.app import create_base_app
from grader.web.routes.shell import get_stylesheet
from grader.web.security import LOOPBACK_HOSTS


def create_preview_app(preview: SheetPreview) -> Flask:
    """Return the WSGI application. It has no authentication, so it answers only to loopback names."""
    app, environment = create_base_app(LOOPBACK_HOSTS), get_environment("grader.web")
    app.add_url_rule("/style.css", view_func=get_stylesheet)
    app.add_url_rule("/version", view_func=preview.compute_version)

    @app.get("/")
    def get_page() -> str:
        rendering = preview.render_sheet()
        content = Markup(rendering.page.partition("<main>")[2].rpartition("</main>")[0])
        return environment.get_template("preview.html").render(
            rendering=rendering, content=content, diagnostics=rendering.diagnostics, is_validated=False
        )

    @app.get("/diagnostics")
    def get_diagnostics() -> str:
        template = environment.get_template("diagnostics.html")
        return template.render(diagnostics=preview.validate_sheet(), is_validated=True)

    return app
