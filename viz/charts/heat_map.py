"""What the heat maps share."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from partlat.viz.charts.figure import style_axes
from partlat.viz.model.theme import Theme

_MOST_SHAPES = 64 * 64
# Each changes steadily in lightness, so that it survives a grey printer.
_RAMPS = {
    "light": ("#fbe3a0", "#f2b765", "#a9b3a4", "#3f8fc0", "#0b3d70"),
    "dark": ("#5c2f14", "#94582a", "#7f8a8c", "#56b4e9", "#d5f0ff"),
    "print": ("#ebebeb", "#1a1a1a"),
}


def shade(ax: Any, values: Any, theme: Theme, label: str, step: Any = 1, **options: Any) -> Any:
    """Paint an array in shades of the first accent, with a key. Give the mesh.

    A cell is ``step`` wide, which may differ along a square. Viewers smear an image that they
    enlarge, so cells are shapes or, where those would be too many, pixels at the figure's own
    resolution.
    """
    from matplotlib.colors import LinearSegmentedColormap

    # Short of black, so that an outline still shows in print.
    ramp = [theme.tint(theme.accent(0), x) for x in (0.06, 0.65 if theme.name == "print" else 1)]
    colours = LinearSegmentedColormap.from_list("", ramp).with_extremes(bad=theme.paper)
    down, across = (np.append(0, np.cumsum(np.ones(n) * step)) - 0.5 for n in values.shape)
    # An edge in the cell's own colour closes the seams that viewers leave between shapes.
    seams = {"rasterized": True} if values.size > _MOST_SHAPES else {"ec": "face", "lw": 0.2}
    mesh = ax.pcolormesh(across, down, values, cmap=colours, zorder=0, **seams, **options)
    ax.set(xlim=across[[0, -1]], ylim=down[[-1, 0]])
    add_key(ax, mesh, theme, label)
    style_axes(ax, theme)
    return mesh


def add_key(ax: Any, shaded: Any, theme: Theme, label: str) -> None:
    """Set a colour bar beside some axes."""
    key = ax.figure.colorbar(shaded, ax=ax, fraction=0.04, pad=0.025, aspect=28)
    key.set_label(label, color=theme.ink)
    key.solids.set(rasterized=False, edgecolor="face")
    style_axes(key.ax, theme)


def stability_shades(theme: Theme) -> Any:
    """Colours for values from 0 to 1, which stand out more from the paper as they rise."""
    from matplotlib.cm import ScalarMappable
    from matplotlib.colors import LinearSegmentedColormap, Normalize

    return ScalarMappable(
        Normalize(0, 1), LinearSegmentedColormap.from_list("", _RAMPS[theme.name])
    )


def write_cell(mesh: Any, row: int, column: int, text: str, theme: Theme) -> None:
    """Write in a cell, in a colour that is readable on its shade."""
    colour = theme.paper if mesh.norm(mesh.get_array()[row, column]) > 0.75 else theme.ink
    x, y = mesh.get_coordinates()[row : row + 2, column : column + 2].mean(axis=(0, 1))
    mesh.axes.text(x, y, text, ha="center", va="center_baseline", color=colour)


def name_ticks(ax: Any, across: Sequence[str], down: Sequence[str], slanted: bool) -> None:
    """Name the columns and the rows of a heat map."""
    slant = {"rotation": 45, "ha": "right", "rotation_mode": "anchor"} if slanted else {}
    ax.set_xticks(range(len(across)), across, parse_math=False, **slant)
    ax.set_yticks(range(len(down)), down, parse_math=False)
