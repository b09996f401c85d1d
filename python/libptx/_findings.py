"""Findings, and the exceptions that carry them."""
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from enum import IntEnum
from typing import Any, Literal

from ._c.library import Handle, core, decode, decode_optional

Severity = Literal["error", "warning", "note"]
SEVERITIES: dict[int, Severity] = {1: "error", 2: "warning", 3: "note"}


class Status(IntEnum):
    """The values of ptx_status that get special treatment."""
    OK = 0
    MEMORY = 1
    SYNTAX = 4


@dataclass(frozen=True)
class Finding:
    """An error, a warning or a note. Line 0 means no place, and columns count bytes."""
    severity: Severity
    message: str
    path: str
    line: int
    column: int
    rule: str | None = None
    """The lint rule or, in a launch, the kind of fault."""
    code: str | None = None
    """The rule, or the stable name of an error of the parser or the checker."""
    notes: tuple["Finding", ...] = ()

    def __str__(self) -> str:
        place = f"{self.path}:{self.line}:{self.column}" if self.line else self.path
        text = f"{place}: {self.severity}: {self.message}" + f" [{self.rule}]" * bool(self.rule)
        # Messages quote the input, which must not control a terminal.
        shown = "".join(one if one.isprintable() else ascii(one)[1:-1] for one in text)
        return "\n".join([shown, *map(str, self.notes)])


class Error(Exception):
    """The library could not do what was asked. `findings` has the reasons, if there are any."""

    def __init__(self, message: str, findings: Iterable[Finding] = ()) -> None:
        super().__init__(message)
        self.findings = list(findings)


class ParseError(Error, SyntaxError):
    """A text is not PTX. `lineno`, `offset` and `msg` are those of its first error."""

    def __reduce__(self) -> tuple[Any, ...]:
        """An exception's pickle leaves out the fields of a SyntaxError."""
        fields = ("msg", "filename", "lineno", "offset", "text", "findings")
        return type(self), self.args, {name: getattr(self, name) for name in fields}


class Fault(Error):
    """A kernel did something wrong."""


def read_findings(diagnostics: Handle | int, path: str) -> list[Finding]:
    """Copies a ptx_diagnostics."""
    if isinstance(diagnostics, Handle) and diagnostics.is_empty:
        return []
    findings = []
    for index in range(core.diagnostics_count(diagnostics)):
        finding, *notes = _with_notes(core.diagnostics_at(diagnostics, index), path)
        findings.append(replace(finding, notes=tuple(notes)) if notes else finding)
    return findings


def _with_notes(diagnostic: int | None, path: str) -> Iterator[Finding]:
    while diagnostic:
        position = core.diagnostic_position(diagnostic)
        yield Finding(SEVERITIES[core.diagnostic_severity(diagnostic)],
                      decode(core.diagnostic_message(diagnostic)),
                      decode_optional(core.diagnostic_source_file(diagnostic)) or path,
                      position.line, position.column,
                      decode_optional(core.diagnostic_rule(diagnostic)),
                      decode_optional(core.diagnostic_code(diagnostic)))
        diagnostic = core.diagnostic_next_note(diagnostic)


def summarize(findings: list[Finding], most: int = 5) -> str:
    more = [f"and {len(findings) - most} more"] if len(findings) > most else []
    return "\n".join([*map(str, findings[:most]), *more])


def failure(status: int, findings: list[Finding]) -> Exception:
    """The exception for a status other than PTX_OK."""
    if status == Status.MEMORY:
        return MemoryError()
    phrase = decode(core.status_message(status))
    if status != Status.SYNTAX:
        return Error(summarize(findings) or phrase, findings)
    error = ParseError(phrase, findings)
    error.msg = phrase
    if findings:
        first = findings[0]
        error.msg, error.filename = first.message, first.path
        error.lineno, error.offset = first.line or None, first.column or None
    return error


def require(status: int, diagnostics: Handle | int | None = None, path: str = "") -> None:
    """Raises for a failed call, with the reasons in its list."""
    if status != Status.OK:
        raise failure(status, read_findings(diagnostics, path) if diagnostics else [])
