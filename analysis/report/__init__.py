"""A sweep, or two side by side, as a web page with files for a paper."""

from .page import report_files

__all__ = ["report_files"]
