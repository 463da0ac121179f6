"""Answers to treatment questions, in sentences quoted from trial abstracts."""

from importlib import import_module

__version__ = "0.2.0.dev0"

# Each name loads on first use, so that importing the package costs nothing.
_HOMES = {
    "Answer": "display.answer",
    "EvidenceError": "errors",
    "Library": "library",
    "PubMed": "sources.pubmed",
    "Record": "records",
    "Sentence": "reading.sentence",
    "analyze": "reading.analysis",
    "ask": "asking",
    "evaluate": "evaluation",
    "find": "reading.direction",
    "is_hedged": "reading.hedges",
    "learn_keywords": "papers.szarvas.learning",
    "load_answer": "display.answer",
    "load_keywords": "reading.hedges",
    "load_sample": "sources.sample",
    "read": "sources.files",
    "read_study": "reading.analysis",
    "summarize": "selection.summary",
    "update": "asking.updating",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *_HOMES})
