"""Records from the files that databases and reference managers export."""

from evidenceqa.sources.files.collecting import Pasted, Upload, list_files, read, stream
from evidenceqa.sources.files.entries import Deletion
from evidenceqa.sources.files.report import Note, Records, Report

__all__ = ["Deletion", "Note", "Pasted", "Records", "Report", "Upload", "list_files", "read", "stream"]
