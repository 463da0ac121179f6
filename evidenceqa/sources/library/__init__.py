"""The library's store: one SQLite file of records, their full-text index and their readings.

It knows nothing of the reader. ``evidenceqa.Library`` binds the two.
"""

from evidenceqa.sources.library.database import is_library

__all__ = ["is_library"]
