"""Where the files that ship with the program are: inside the package in a wheel, beside it in a checkout."""

from pathlib import Path

PACKAGE = Path(__file__).parent
_ROOT = PACKAGE if (PACKAGE / "templates").is_dir() else PACKAGE.parent

STATIC = _ROOT / "static"
TEMPLATES = _ROOT / "templates"
PRECOMPUTED = _ROOT / "precomputed"
