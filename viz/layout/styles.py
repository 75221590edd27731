"""The named styles of a diagram, which a TikZ file lists at its top."""

from dataclasses import replace

from partlat.viz.drawing import Style
from partlat.viz.glyphs import TONES, Glyphs
from partlat.viz.theme import DASHES, Theme

LABEL, TITLE, SMALL, WEIGHT = 10.0, 12.5, 9.0, 8.0  # font sizes
LIT_WIDTH = 2.0
_TONE_STRENGTHS = (0.36, 0.68, 0.16, 0.52)


def styles_for(
    theme: Theme, glyphs: Glyphs, highlights: int, corner: float, dense: bool
) -> dict[str, Style]:
    """Every style that a diagram may use. ``corner`` is the radius of a node's corners."""
    paper, ink, muted, tint = theme.paper, theme.ink, theme.muted, theme.tint
    thin = 0.5 if dense else 0.7

    def node(
        stroke: str, width: float, fill: str, text: str = ink, radius: float = corner
    ) -> Style:
        return Style(stroke, width, fill=fill, ink=text, size=LABEL, radius=radius)

    def glyph(name: str, colour: str, dots: str) -> dict[str, Style]:
        found = {f"{name} dot": Style(fill=dots, radius=glyphs.dot)}
        for tone in range(TONES):
            fill = tint(colour, _TONE_STRENGTHS[tone] * (0.7 if theme.name == "print" else 1))
            pen = (
                Style(paper, 0.6, fill=fill)
                if glyphs.is_bar
                else Style(fill, glyphs.pen, fill=fill)
            )
            found[f"{name} block {tone + 1}"] = pen
        return found

    styles = {
        "title": Style(ink=ink, size=TITLE),
        "legend": Style(ink=ink, size=SMALL),
        "note": Style(ink=muted, size=SMALL),
        "axis": Style(theme.rule, 0.6),
        "guide": Style(theme.faint, 0.6, (1.0, 4.0)),
        "edge": Style(theme.rule, thin),
        "faded edge": Style(theme.faint, thin),
        "partition": node(theme.rule, 0.8, paper),
        "faded partition": node(theme.faint, 0.8, paper, muted),
        "refinement": node(ink, 1.6, tint(ink, 0.06), radius=0.0),
        "weight": Style(fill=paper, ink=ink, size=WEIGHT, radius=2.0),
        "key": Style(theme.faint, 0.8, radius=100.0),
        "block rim": Style(paper, glyphs.pen + 1.6),
        **glyph("plain", theme.accent(0), ink),
        **glyph("faded", theme.rule, muted),
    }
    for index in range(highlights):
        name, colour = f"highlight {index + 1}", theme.accent(index)
        dash = DASHES[index % len(DASHES)]
        darker = replace(theme, paper=ink).tint(colour, 0.7)  # text needs more contrast than lines
        styles |= {
            name: Style(colour, LIT_WIDTH + 0.8 * (index // len(DASHES)), dash),
            f"{name} node": node(colour, 1.2, paper),
            f"{name} anchor": node(colour, 2.4, tint(colour, 0.14)),
            f"{name} ring": Style(colour, 1.2, dash, radius=corner + 2.5),
            f"{name} weight": Style(fill=paper, ink=darker, size=WEIGHT + 0.5, radius=3.0),
            **glyph(name, colour, ink),
        }
    return styles
