"""Files that sit at the top of the repository, and inside the package once it is built."""

from pathlib import Path

_PACKAGE = Path(__file__).parent


def bundled(name: str) -> Path:
    packaged = _PACKAGE / "_bundled" / name
    return packaged if packaged.exists() else _PACKAGE.parent / name
