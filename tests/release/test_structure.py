"""The public surface stays as promised, and the parts depend on one another one way."""

import ast
import subprocess
import sys
from pathlib import Path

import pytest
import surface

import partlat

PACKAGE = Path(partlat.__file__).parent
LAYERS = ["lattice", "metrics", "viz", "cli"]


def test_the_public_signatures_are_those_of_the_snapshot():
    promised = set((Path(__file__).parent / "public_api.txt").read_text("utf-8").splitlines())
    present = set(surface.signatures())
    assert not promised - present, "these were promised: only compatible changes may replace them"
    assert not present - promised, "if these are to stay, run `make snapshot`"


@pytest.mark.parametrize("layer", LAYERS[:-1])
def test_imports_run_one_way(layer):
    allowed = {f"partlat.{name}" for name in LAYERS[: LAYERS.index(layer) + 1]}
    files = list((PACKAGE / layer).resolve().rglob("*.py"))
    assert files
    for path in files:
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import | ast.ImportFrom):
                assert not getattr(node, "level", 0), f"{path} has a relative import"
                start = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
                for parts in ((start + alias.name).split(".") for alias in node.names):
                    assert parts[0] != "partlat" or ".".join(parts[:2]) in allowed, (path, parts)


def test_no_module_shares_its_name_with_an_export():
    paths = [path for layer in LAYERS for path in (PACKAGE / layer).resolve().rglob("*.py")]
    beside = {path.stem for path in PACKAGE.iterdir()}
    assert not beside & set(partlat.__all__)
    assert not sorted({path.stem for path in paths} & set(partlat.__all__))


def test_every_export_has_a_definition_and_an_example():
    assert not [
        name for name in partlat.__all__ if ">>>" not in (getattr(partlat, name).__doc__ or "")
    ]


@pytest.mark.parametrize("line", ["geodesics ab a/b", "distance ab a/b", "collinear ab ab a/b"])
def test_small_questions_load_no_large_library(line):
    code = f"from partlat.cli.app import app; app({line.split()}, standalone_mode=False)"
    heavy = "{'matplotlib', 'pandas', 'scipy', 'sympy', 'networkx', 'anywidget', 'joblib'}"
    code += f"; import sys; print(sorted({heavy} & set(sys.modules)))"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert done.stdout.splitlines()[-1] == "[]"
