"""What the native module has to say, in Python's terms."""

import re
from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from ._native import Outcome

FLAG = re.compile(r"--(na|keep|ignore|category|number)(?: (?!or |if )(?:'[^']*'|[^\s,]*[^\s,.]))?")


class HolesLeftWarning(UserWarning):
    """A column has holes that cannot be filled, such as dates or free text."""


class ColumnReport(NamedTuple):
    """An error is the root mean square for numbers, and the share wrong for categories."""

    column: Hashable
    type: str
    holes: int
    filled: int
    extrapolated: int
    expected_error: float | None  # if it was measured
    baseline_error: float | None  # of the mean or the mode
    remark: str


def report(label: Hashable, outcome: Outcome) -> ColumnReport:
    return ColumnReport(
        label,
        outcome.role.name,
        outcome.holes,
        outcome.filled,
        outcome.extrapolated,
        outcome.error,
        outcome.baseline,
        reworded(outcome.remark),
    )


def reworded(message: str) -> str:
    """The command line's flags are parameters here."""
    return FLAG.sub(r"the parameter `\1`", message)


@contextmanager
def raising(kind: type[Exception]) -> Iterator[None]:
    try:
        yield
    except RuntimeError as error:
        raise kind(reworded(str(error))) from None
