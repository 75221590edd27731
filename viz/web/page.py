"""The explorer as one HTML file, which needs no Python, server or network."""

from __future__ import annotations

import base64
import hashlib
import html
import json

from partlat.viz.diagram import Diagram
from partlat.viz.web import bundle
from partlat.viz.web.opening import Opening
from partlat.viz.web.subject import Subject
from partlat.viz.web.view import View

_PAGE = """<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<link rel="icon" href="data:,">
<title>{title}</title>
<style>body {{ margin: 0 }}</style>
</head>
<body>
<main id="explorer"><noscript>This page needs JavaScript.</noscript></main>
<script type="application/json" id="given">{given}</script>
<script type="module">{script}</script>
</body>
</html>
"""


def page_of(subject: Subject, view: View, path: int = 0) -> str:
    """A page that opens on a view. ``path`` numbers the one path to show, from 1."""
    data, script = subject.data(), bundle.script("page.js")
    given = {"data": data, "state": subject.state(view, path), "style": bundle.style()}
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    return _PAGE.format(
        policy=(
            f"default-src 'none'; script-src 'sha256-{digest}'; "
            "style-src 'unsafe-inline'; img-src data:"
        ),
        title=html.escape(data["title"] or "partlat"),
        # With no "<", nothing in a user's text can end the script element.
        given=json.dumps(given, separators=(",", ":"), allow_nan=False).replace("<", "\\u003c"),
        script=script,
    )


def diagram_page(diagram: Diagram) -> str:
    """The explorer, opened on a diagram's lattice or part, metric, options and first result."""
    opening = Opening.of(diagram._request, diagram._scene)
    return page_of(Subject(opening), opening.view)
