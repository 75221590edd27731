"""Scenes of one graph, laid out as pages on which every node keeps its place."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from partlat.lattice.arrays import Floats
from partlat.lattice.errors import InputError, plural
from partlat.viz.drawing import POINTS_PER_INCH, Drawing, Move
from partlat.viz.fonts import text_width
from partlat.viz.layout import placement
from partlat.viz.layout.body import Body, body_of, routes_for, users_of
from partlat.viz.layout.furniture import Axis, Block, footing, heading
from partlat.viz.layout.nodes import Faces
from partlat.viz.layout.ordering import Rows, ordered
from partlat.viz.layout.styles import SMALL, TITLE, styles_for
from partlat.viz.scene import Scene
from partlat.viz.words import line_words, partition_words, together

Size = tuple[float, float | None]  # in points; without a height, the page takes what it needs

_MARGIN, _ABOVE, _BELOW = 9.0, 13.0, 15.0
_SMALLEST_SCALE = 0.65  # labels are then 6.5 points high
_LARGEST_SCALE = 2.0
_SPREADS = (1.0, 1.2, 1.45, 1.75)  # enlargements that may make room for weights
_DESCRIBED = 60  # partitions


@dataclass(frozen=True)
class _Parts:
    """One scene's pieces, before they are put on a page."""

    boxes: Floats
    body: Body


class Layout:
    """What scenes of one graph share: the order of the rows and the sizes of the nodes."""

    def __init__(self, scenes: Sequence[Scene]) -> None:
        self.scenes, self.graph = list(scenes), scenes[0].graph
        faces = {scene.nodes: scene for scene in scenes}
        measured = {kind: Faces.of(scene) for kind, scene in faces.items()}
        self.faces = [measured[scene.nodes] for scene in scenes]
        self.sizes = np.max([one.sizes for one in measured.values()], axis=0)
        self.rows = self._ordered()
        known = {
            scorer: placement.Levels.of(self.graph, scorer)
            for scorer in {scene.scorer for scene in scenes if scene.height == "metric"}
        }
        levels = [known[s.scorer] if s.height == "metric" else None for s in scenes]
        self.depths = [one.depths if one else placement.rank_depths(self.rows) for one in levels]
        self.axes = list(map(Axis.of, scenes, levels))
        self.least_width = placement.least_width(self.rows, self.sizes)
        self.tall = float(self.sizes[:, 1].max())
        self.aside = max(axis.width for axis in self.axes)

    def _ordered(self) -> Rows:
        index = self.graph.index
        if self.scenes[0].order == "lattice":
            return ordered([np.array(row) for row in self.graph.rows], self.graph.edges)
        readings = [reading for scene in self.scenes for reading in scene.readings]
        lit = list(dict.fromkeys(index[p] for r in readings for h in r.highlights for p in h.nodes))
        if readings and len(anchors := readings[-1].anchors) > 1:
            # The question reads from left to right.
            first, last = index[anchors[0]], index[anchors[-1]]
            lit = list(dict.fromkeys([first, *(i for i in lit if i != last), last]))
        links = [pair for scene in self.scenes for pair in users_of(scene)]
        rows = [np.array(row) for row in self.graph.rows]
        if not self.graph.whole:
            rest = [i for i in range(len(index)) if i not in lit]
            return ordered(rows, (), [*lit[:-1], *rest, *lit[-1:]], [*self.graph.edges, *links])
        among = [edge for edge in self.graph.edges if not links and set(edge) <= set(lit)]
        return ordered(rows, self.graph.edges, lit, links + among)

    def natural(self) -> tuple[float, float]:
        """The width of the diagram, and the span from its top to its bottom, given free rein."""
        fullest = max(map(len, self.rows))
        width = max(self.least_width, min(self.least_width + 34 * (fullest - 1), 380))
        spans = (placement.natural_span(self.graph, self.sizes, width, d) for d in self.depths)
        roomy = 1.25 if any(scene.edge_labels for scene in self.scenes) else 1.0
        return roomy * width, roomy * max(spans)

    def parts(self, width: float, span: float, lettered: bool = False) -> list[_Parts]:
        """Place the nodes, route the lines and draw each scene."""
        groups: dict[bytes, list[int]] = {}
        for k, depths in enumerate(self.depths):
            groups.setdefault(depths.tobytes() + self.scenes[k].nodes.encode(), []).append(k)
        found = {}
        for members in groups.values():
            boxes = placement.placed(self.rows, self.sizes, width, self.depths[members[0]], span)
            boxes[:, 2:] = self.faces[members[0]].sizes / 2
            routes = routes_for([self.scenes[k] for k in members], boxes)
            for k in members:
                body = body_of(self.scenes[k], self.faces[k], boxes, routes, lettered)
                found[k] = _Parts(boxes, body)
        return [found[k] for k in range(len(self.scenes))]

    def labelled(self, width: float, span: float, spreads: Sequence[float]) -> list[_Parts]:
        """Parts in which every weight has room, if spreading out or letters can give it."""
        tried = []
        for lettered, spread in itertools.chain(
            ((False, spread) for spread in spreads[:3]), ((True, spread) for spread in spreads)
        ):
            parts = self.parts(width * spread, span * spread, lettered)
            missing = sum(part.body.unlabelled for part in parts)
            if not missing:
                return parts
            tried.append((missing, parts))
        return min(tried, key=lambda one: one[0])[1]

    def furniture(self, parts: Sequence[_Parts], room: float) -> tuple[list[Block], list[Block]]:
        """Each scene's title and legend."""
        feet = map(footing, self.scenes, self.faces, (p.body for p in parts), [room] * len(parts))
        return [heading(scene, room) for scene in self.scenes], list(feet)

    def pages(self, parts: Sequence[_Parts], size: Size | None = None) -> list[Drawing]:
        """Put each scene on a page. The pages are as large as ``size``, or as they need to be."""
        bounds = np.array([part.body.bounds for part in parts])
        (left, bottom), (right, top) = bounds[:, :2].min(axis=0), bounds[:, 2:].max(axis=0)
        # An axis's title may be longer than the axis.
        spare = max(text_width(axis.title.text, SMALL) for axis in self.axes) - (top - bottom)
        top, bottom = top + max(spare, 0) / 2, bottom - max(spare, 0) / 2
        across = float(right - left) + self.aside
        room = size[0] - 2 * _MARGIN if size else max(across, min(self._title_width(), 400), 260)
        heads, feet = self.furniture(parts, room)
        above = max(block.height + _ABOVE * bool(block.items) for block in heads)
        below = max(block.height + _BELOW * bool(block.items) for block in feet)
        width = max(across, *(block.width for block in heads + feet)) + 2 * _MARGIN
        height = float(top - bottom) + above + below + 2 * _MARGIN
        spare = max((size[1] or 0) - height, 0) if size else 0
        width, height = max(width, size[0] if size else 0), height + spare
        dx = (width - across) / 2 + self.aside - float(left)
        move = Move(1, dx, _MARGIN + below + spare / 2 - float(bottom))
        drawings = []
        for k, (part, head, foot) in enumerate(zip(parts, heads, feet, strict=True)):
            drawing = self._drawing(k, part, float(left)).moved(move)
            captions = (
                *head.at((width - head.width) / 2, height - _MARGIN),
                *foot.at((width - foot.width) / 2, _MARGIN + below - _BELOW),
            )
            layers = {**drawing.layers, "captions": captions}
            drawings.append(replace(drawing, width=width, height=height, layers=layers))
        return drawings

    def _title_width(self) -> float:
        titles = (together(line_words(scene.title, scene.names)) for scene in self.scenes)
        return max(text_width(title.text, TITLE) for title in titles) + 1

    def _drawing(self, k: int, part: _Parts, left: float) -> Drawing:
        scene, faces, body = self.scenes[k], self.faces[k], part.body
        dense = len(self.graph.edges) > 100
        styles = styles_for(scene.theme, faces.glyphs, len(scene.highlights), faces.corner, dense)
        layers = {name: tuple(items) for name, items in body.layers.items()}
        layers["axis"] = tuple(self.axes[k].items(part.boxes, left))
        captions = {
            f"p{i}": together(partition_words(member)).text
            for i, member in enumerate(self.graph.members * (scene.nodes != "blank"))
        }
        title = together(line_words(scene.title, scene.names)).text or "A Hasse diagram"
        description = " ".join(_described(scene, captions))
        nodes, edges = tuple(body.nodes), tuple(body.edges)
        paper = scene.theme.paper
        return Drawing(0, 0, paper, title, description, styles, layers, nodes, edges, captions)


def _described(scene: Scene, captions: dict[str, str]) -> Iterator[str]:
    """The picture in words, for a screen reader."""
    graph = scene.graph
    nodes, edges = plural(len(graph.members), "partition"), plural(len(graph.edges), "edge")
    yield f"A Hasse diagram of {nodes} and {edges}, with coarser partitions above finer ones."
    for highlight in scene.highlights:
        label = together(line_words(highlight.label, scene.names)).text
        names = [captions.get(f"p{graph.index[node]}", "") for node in highlight.nodes]
        if label:
            yield f"Highlighted: {label}."
        if 0 < len(names) <= _DESCRIBED and captions:
            yield f"It takes in {'; '.join(names)}."
    yield from (f"{note}." for note in scene.notes)


def compose(scenes: Sequence[Scene], size: Size | None = None) -> list[Drawing]:
    """Lay out scenes of one graph, at their natural size or to fill a given one."""
    layout = Layout(scenes)
    width, span = layout.natural()
    natural = layout.labelled(width, span, _SPREADS if len(layout.graph.members) <= 100 else (1,))
    if size is None:
        return layout.pages(natural)
    least_span = (len(layout.rows) - 1) * (layout.tall + placement.LEAST_CHANNEL)
    # First look for a scale at which the diagram has room to breathe, and then for any.
    comfortable = [(s, 0.85 * width, 0.8 * span) for s in np.arange(_LARGEST_SCALE, 0.89, -0.05)]
    tight = [(s, 0.0, 0.0) for s in np.arange(0.9, _SMALLEST_SCALE - 0.001, -0.025)]
    for scale, wanted_width, wanted_span in comfortable + tight:
        frame = size[0] / scale, size[1] and size[1] / scale
        if frame[1] is None and scale > 1.001:
            continue
        free_width = frame[0] - 2 * _MARGIN - layout.aside
        if free_width < max(wanted_width, layout.least_width):
            continue
        heads, feet = layout.furniture(natural, frame[0] - 2 * _MARGIN)
        taken = max(b.height for b in heads) + max(b.height for b in feet) + _ABOVE + _BELOW
        free_span = frame[1] - taken - 2 * _MARGIN - layout.tall if frame[1] else span
        # Arcs and keys take room that is known only once they are drawn.
        for _ in range(4):
            if free_span < max(wanted_span, least_span) or free_width < layout.least_width:
                break
            shape = min(free_width, 1.6 * width), min(free_span, 1.6 * span)
            pages = layout.pages(layout.labelled(*shape, (1.0,)), frame)
            over = pages[0].width - frame[0], pages[0].height - (frame[1] or pages[0].height)
            if max(over) < 1e-6:
                return [page.moved(Move(float(scale))) for page in pages]
            free_width, free_span = shape[0] - 1.05 * over[0], shape[1] - 1.05 * over[1]
    page = layout.pages(natural)[0]
    needed = " × ".join(
        f"{np.ceil(side * _SMALLEST_SCALE * 1.06 / POINTS_PER_INCH * 10) / 10:g}"
        for side in (page.width, page.height)
    )
    raise InputError(
        f"this diagram cannot fit that size and keep its text readable: it needs about {needed} "
        "inches. Give it more room, or take focus, glyphs or a smaller lattice"
    )
