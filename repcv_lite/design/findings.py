"""What the failure checks return."""

from dataclasses import dataclass
from typing import Any

from ..arrays import listing
from ..display.report import Report, Reportable


@dataclass(frozen=True)
class Finding:
    """Something to look into. ``repeat`` and ``fold`` count from 1; None means all."""

    check: str
    cause: str
    remedy: str
    repeat: int | None = None
    fold: int | None = None

    @classmethod
    def at(cls, repeat: Any, fold: Any, check: str, cause: str, remedy: str) -> "Finding":
        """Make one from array positions, which count from 0."""
        return cls(check, cause, remedy, int(repeat) + 1, None if fold is None else int(fold) + 1)

    def __str__(self) -> str:
        where = f" in repeat {self.repeat}" if self.repeat else ""
        where += f", fold {self.fold}" if self.fold else ""
        return f"{self.check.capitalize()}{where}. {self.cause} {self.remedy}"


@dataclass(frozen=True, repr=False)
class Audit(Reportable):
    """What `audit` found. Each of ``findings`` has a check, repeat, fold, cause and remedy."""

    findings: tuple[Finding, ...]

    @property
    def ok(self) -> bool:
        """True if nothing was found."""
        return not self.findings

    def lines(self) -> list[str]:
        """The first finding of each check, and where it recurs."""
        lines = []
        for check in dict.fromkeys(finding.check for finding in self.findings):
            first, *others = (finding for finding in self.findings if finding.check == check)
            repeats = sorted({f.repeat for f in others if f.repeat} - {first.repeat})
            lines.append(
                str(first) + (f" Other repeats affected: {listing(repeats)}." if repeats else "")
            )
        return lines or ["Nothing was found. (Leakage before the split cannot be detected.)"]

    def report(self) -> Report:
        """The findings, in words."""
        return Report.of("Failure checks", {"": self.lines()})
