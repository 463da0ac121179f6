"""``evidenceqa library``: add, search, info and remove."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click

_MOST_NOTES_SHOWN = 10
_INTERRUPTED = 130  # the shell's status for Ctrl-C
_library_path = click.argument("path", metavar="LIBRARY")


@click.group()
def library() -> None:
    """Keep records in a local library, which is one SQLite file."""


@library.command()
@_library_path
@click.argument("files", nargs=-1)
@click.option("--analyze", is_flag=True, help="Read every unread record now, and not on first use.")
@click.option("--jobs", type=click.IntRange(min=1), help="How many processes to use.  [default: every core]")
@click.option("--scheduler", metavar="ADDRESS", help="Work on the Dask cluster at this address.")
def add(path: str, files: tuple[str, ...], analyze: bool, jobs: int | None, scheduler: str | None) -> None:
    """Add FILES or folders to LIBRARY, in order, making it if need be.

    PubMed's updates and deletions are applied. If it is interrupted, run it again to resume.
    """
    from tqdm import tqdm

    from evidenceqa.library import Library

    if not files and not analyze:
        raise click.UsageError("Name the library and then the files to add, as in: trials.db pubmed.nbib")
    with _tidily(path), tqdm(desc="Loading", unit=" records", disable=None, leave=False) as bar:
        opened = Library(path, create=bool(files))

        def show(stage: str, done: int, total: int) -> None:
            if (total or None) != bar.total:
                bar.reset(total)
            bar.set_description(stage, refresh=False)
            bar.update(done - bar.n)

        added = opened.add(files, analyze=analyze, jobs=jobs, scheduler=scheduler, progress=show)
    for note in added.notes[:_MOST_NOTES_SHOWN]:
        click.echo(f"{note.kind.capitalize()}: {note}.", err=True)
    if len(added.notes) > _MOST_NOTES_SHOWN:
        click.echo(f"Only the first {_MOST_NOTES_SHOWN} notes are shown.", err=True)
    click.echo(f"{added} The library holds {len(opened):,}.")


@contextmanager
def _tidily(path: str) -> Iterator[None]:
    """A run that fails or is stopped before it has stored anything leaves no new, empty library."""
    from evidenceqa.library.database import remove_if_unused

    file = Path(path).expanduser().absolute()
    is_new = not os.path.exists(file)  # noqa: PTH110 (Path.exists raises on a name that is too long)
    try:
        yield
    except BaseException as error:
        if is_new:
            remove_if_unused(file)
        if isinstance(error, KeyboardInterrupt):
            click.echo("Stopped. What was stored is whole, and the same command resumes.", err=True)
            raise click.exceptions.Exit(_INTERRUPTED) from error
        raise


@library.command()
@_library_path
@click.argument("question", nargs=-1, required=True)
@click.option("--limit", default=10, show_default=True, type=click.IntRange(min=1), help="The most to list.")
@click.option("--json", "as_json", is_flag=True, help="Print the whole records, as JSON.")
def search(path: str, question: tuple[str, ...], limit: int, as_json: bool) -> None:
    """List the records of LIBRARY that match QUESTION, best first: PMID, year and title."""
    from evidenceqa.library import Library
    from evidenceqa.publication_status import is_retracted

    records = Library(path, create=False).search(" ".join(question), limit)
    if as_json:
        click.echo(json.dumps([record.to_dict() for record in records], indent=1))
        return
    for record in records:
        marks = "[Retracted] " * is_retracted(record) + "[Model-written paraphrase] " * record.paraphrase
        title = record.title or " ".join(record.abstract[:100].split())
        click.echo(f"{record.pmid or '-':>8}  {record.year or '-':>4}  {marks}{title}")
    if not records:
        click.echo("No record matches.", err=True)


@library.command()
@_library_path
def info(path: str) -> None:
    """Say what LIBRARY holds."""
    from evidenceqa.library import Library

    click.echo(Library(path, create=False).info())


@library.command()
@_library_path
@click.argument("pmids", nargs=-1, required=True)
@click.option("--forget-retractions", is_flag=True, help="Also forget that they were marked as retracted.")
def remove(path: str, pmids: tuple[str, ...], forget_retractions: bool) -> None:
    """Remove the records with these PMIDS from LIBRARY."""
    from evidenceqa.library import Library

    removed = Library(path, create=False).remove(pmids, forget_retractions=forget_retractions)
    click.echo(f"{removed:,} of {len(set(pmids)):,} found and removed.")
