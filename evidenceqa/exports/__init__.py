"""An answer as a file, and back from JSON."""

from evidenceqa.exports.formats import FORMATS, export, find_format, save
from evidenceqa.exports.saved import load_answer

__all__ = ["FORMATS", "export", "find_format", "load_answer", "save"]
