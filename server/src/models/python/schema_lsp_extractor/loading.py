"""Imports Pydantic and the user's module, and says why when that fails."""

from __future__ import annotations

import importlib
import importlib.util
import re
import sys
import traceback
from pathlib import Path
from types import ModuleType


class UnusableTargetError(Exception):
    """Nothing can be checked. The message is for the user."""


def describe(error: BaseException) -> str:
    return f"{type(error).__name__}: {error}"


def require_pydantic_2() -> None:
    try:
        version = importlib.import_module("pydantic").VERSION
    except ImportError as error:
        raise UnusableTargetError(
            f"{sys.executable} cannot import pydantic ({error}): "
            "activate the project's virtual environment, or name its interpreter with --python-exe"
        ) from error
    if int(version.split(".")[0]) < 2:
        raise UnusableTargetError(f"{sys.executable} has Pydantic {version}, but Pydantic 2 is needed")


def load(module_or_file: str) -> ModuleType:
    sys.path.insert(0, str(Path.cwd()))
    try:
        if module_or_file.endswith(".py"):
            return _import_file(Path(module_or_file).resolve())
        return importlib.import_module(module_or_file)
    except BaseException as error:  # A module may call sys.exit().
        frames = traceback.extract_tb(error.__traceback__)
        ours = ("<", __file__, str(Path(importlib.__file__).parent))
        where = "".join(traceback.format_list([frame for frame in frames if not frame.filename.startswith(ours)]))
        raise UnusableTargetError(f"the import failed: {describe(error)}\n{where}".rstrip()) from error


def _import_file(file: Path) -> ModuleType:
    root = _import_root(file)
    sys.path.insert(0, str(root))
    if root != file.parent:
        parts = file.relative_to(root).with_suffix("").parts
        return importlib.import_module(".".join(part for part in parts if part != "__init__"))
    # A file such as types.py must not replace the module that already has its name.
    name = f"{file.stem}_" if file.stem in sys.modules else file.stem
    spec = importlib.util.spec_from_file_location(name, file)
    if spec is None or spec.loader is None:
        raise ImportError(f"{file} is not a Python module")
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def _import_root(file: Path) -> Path:
    """The folder from which the file's own imports work."""
    root = file.parent
    while (root / "__init__.py").is_file() and root != root.parent:
        root = root.parent
    in_namespace_package = root == file.parent and re.search(rb"(?m)^from \.", file.read_bytes())
    return Path.cwd() if in_namespace_package and Path.cwd() in file.parents else root
