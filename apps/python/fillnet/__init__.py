"""Fills the holes in tables and images.

filled = fillnet.Imputer().fit_transform(frame)
"""

from ._messages import ColumnReport, HolesLeftWarning
from ._native import version as __version__
from .imputer import Imputer

__all__ = ["ColumnReport", "HolesLeftWarning", "Imputer", "__version__"]
