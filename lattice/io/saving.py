"""Write files whole or not at all."""

import contextlib
import os
import secrets
import shutil
from collections.abc import Mapping
from pathlib import Path
from typing import TypeAlias

from partlat.lattice.errors import InputError

PathLike: TypeAlias = str | os.PathLike[str]


def write_files(contents: Mapping[Path, bytes]) -> None:
    """Write each file beside its target, and move them into place only when all are complete."""
    drafts: dict[Path, Path] = {}
    path = Path()
    try:
        for path, data in contents.items():
            target = path.expanduser().resolve()
            if target.exists() and not (target.is_file() and os.access(target, os.W_OK)):
                raise InputError(f"cannot write {path}: it is read-only, or not a plain file")
            drafts[target] = draft = target.with_name(f".partlat-{secrets.token_hex(6)}.tmp")
            draft.write_bytes(data)
            if target.exists():
                shutil.copymode(target, draft)
        for path, draft in drafts.items():
            draft.replace(path)
    except OSError as error:
        cause = "its folder does not exist" if isinstance(error, FileNotFoundError) else None
        raise InputError(f"cannot write {path}: {cause or error.strerror or error}") from error
    finally:
        for draft in drafts.values():
            with contextlib.suppress(OSError):
                draft.unlink()


def write_file(path: PathLike, data: bytes | str) -> Path:
    """Write one file (text as UTF-8). If that fails, a file already there stays as it was."""
    write_files({Path(path): data.encode("utf-8", "replace") if isinstance(data, str) else data})
    return Path(path)
