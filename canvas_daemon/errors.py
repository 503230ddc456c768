"""Failures that a person can act on."""

from typing import Self


class ProblemError(Exception):
    """What happened, to which file, and what to do next. Shown without a traceback."""

    exit_code = 1

    def __init__(self, what: str, remedy: str) -> None:
        super().__init__(what, remedy)
        self.what = what
        self.remedy = remedy

    def __str__(self) -> str:
        return f"{self.what} {self.remedy}"


class UsageError(ProblemError):
    """A bad argument or setting: trying again cannot help."""

    exit_code = 2


class NewerFormatError(ProblemError):
    """What is stored is not damaged, only beyond this release."""

    @classmethod
    def at(cls, where: str) -> Self:
        return cls(
            f"{where} was written by a newer canvas-daemon.",
            "Upgrade canvas-daemon to read it. It has not been touched.",
        )
