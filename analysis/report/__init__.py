"""A sweep, or two side by side, as a web page with files for a paper."""

from .page import PART_SUFFIXES, report_files, report_part

__all__ = ["PART_SUFFIXES", "report_files", "report_part"]
