"""``evidenceqa ask`` and ``evidenceqa update``: answers in the terminal, new or brought up to date."""

import gc
import os
import shutil
import sys
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from evidenceqa.errors import EvidenceError, reword
from evidenceqa.inference import start_loading

if TYPE_CHECKING:
    from evidenceqa.display.page import Page

_WIDEST = 100


class _Brief(click.Command):
    """A command whose wrong option, like any other mistake, gets one line."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        try:
            return super().parse_args(ctx, args)
        except click.UsageError as error:
            raise EvidenceError(error.format_message()) from error


@click.command(cls=_Brief)
@click.argument("arguments", nargs=-1, metavar="QUESTION")
@click.option("--from", "paths", multiple=True, metavar="PATH...", help="Exports, folders or libraries.")
@click.option("--sample", is_flag=True, help="Use the sample library, which needs no network.")
@click.option("--fetch", is_flag=True, help="Ask PubMed for the abstracts that the files lack.")
@click.option("--words", type=int, help="The most words to quote.  [default: 300]")
@click.option("--ratio", type=float, help="The most to quote, as a share of the sentences: above 0, up to 1.")
@click.option(
    "--wording", type=click.Choice(["all", "hedged", "factual"]), default="all", help="Which quotes."
)
@click.option("--design", "designs", multiple=True, help='Only this design, such as "randomised trial".')
@click.option("--since", type=int, metavar="YEAR", help="Only studies from this year on.")
@click.option("--until", type=int, metavar="YEAR", help="Only studies up to this year.")
@click.option("--treatment", help="Correct how the question is read.")
@click.option("--comparator", help='The same; "" clears a part.')
@click.option("--condition", help="The same.")
@click.option("--outcome", help="The same.")
@click.option("--population", help="The same.")
@click.option("--kind", help='The same, such as "is it safe".')
@click.option("--query", help="A PubMed query, in place of the one built from the question.")
@click.option("--limit", type=int, default=50, show_default=True, help="The most studies to read.")
@click.option(
    "--method",
    type=click.Choice(["default", "paper"]),
    default="default",
    help="paper: Niu, Zhu and Hirst's.",
)
@click.option("--group-by", type=click.Choice(["study", "finding"]), default="study", help="For the quotes.")
@click.option("--whole-table", is_flag=True, help="Print every line of the outcome table.")
@click.option("--exclusions", is_flag=True, help="List every record that was left out, here and in --out.")
@click.option("--out", type=Path, metavar="FILE", help="Also save as .html, .docx, .md, .csv, .ris or .json.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON in place of text.")
def ask(
    arguments: tuple[str, ...],
    paths: tuple[str, ...],
    sample: bool,
    fetch: bool,
    since: int | None,
    until: int | None,
    group_by: Any,
    whole_table: bool,
    exclusions: bool,
    out: Path | None,
    as_json: bool,
    **options: Any,
) -> None:
    """Answer a question with cited quotes.

    It searches PubMed unless given --from or --sample.

    \b
    evidenceqa ask "Do corticosteroid injections help tennis elbow?" --sample
    evidenceqa ask "Does aspirin prevent stroke?" --from pubmed.nbib embase.ris --out answer.docx
    """
    question, paths = _question_and_paths(arguments, paths)
    if sample and paths:
        raise EvidenceError("Give --from or --sample, not both: the sample never mixes with real records.")
    if out:
        _check_destination(out, paths)

    start_loading()
    # The process is short, and makes few cycles: looking for them would cost a tenth of its time.
    gc.set_threshold(100_000)
    from evidenceqa import asking
    from evidenceqa.display.page import Page
    from evidenceqa.sources.sample import load_sample

    source: Any = load_sample() if sample else list(paths) or None
    try:
        source = _with_abstracts(paths) if fetch and paths else source
        answer = asking.ask(question, source, years=(since, until), progress=_show_progress, **options)
    finally:
        _show_progress("", 0, 0)
    answer = answer.with_grouping(group_by)
    _print(Page(answer, whole_table or as_json, exclusions, "command"), as_json)
    if out:
        click.echo(f"Saved {answer.save(out, exclusions=exclusions)}.", err=True)


@click.command()
@click.argument("files", nargs=-1, type=Path)
@click.option(
    "--from", "paths", multiple=True, metavar="PATH", help="Search this, not each answer's own source."
)
@click.option(
    "--limit", type=int, default=50, show_default=True, help="The most new records to read for each."
)
def update(files: tuple[Path, ...], paths: tuple[str, ...], limit: int) -> None:
    """Ask saved answers' questions again, and print what is new.

    FILES are answers that were saved as JSON; with none, it updates the workbench's "My questions". Each
    keeps its edits. One whose search fails is left as it was, and the command then exits with 1.
    """
    from evidenceqa.asking import updating
    from evidenceqa.display.answer import Answer, load_answer
    from evidenceqa.display.keeping import Kept, KeptAnswers
    from evidenceqa.display.news import describe_news
    from evidenceqa.display.wording import printable

    store = KeptAnswers()

    def renew(answer: Answer) -> Answer:
        return updating.update(answer, list(paths) or None, limit=limit)

    def of_file(file: Path) -> list[str]:
        if file.suffix.lower() != ".json":
            raise EvidenceError("Only an answer that was saved as .json can be updated.")
        answer = renew(load_answer(file))
        answer.save(file)
        return describe_news(answer)

    def of_kept(kept: Kept) -> list[str]:
        old = store.open(kept.id)
        try:
            answer = renew(old)
        except updating.NoSource:
            return ["It came from uploaded or pasted records, so there is nothing to search again."]
        # She has not seen the last update's news yet, so this one's joins it.
        news = answer.news.after(old.news) if answer.news and old.news and kept.unseen else answer.news
        store.keep(replace(kept, unseen=bool(news and news.any)), replace(answer, news=news))
        return describe_news(answer)

    jobs: list[tuple[str, Callable[[], list[str]]]] = [(str(file), partial(of_file, file)) for file in files]
    jobs = jobs or [(kept.name, partial(of_kept, kept)) for kept in store]
    if not jobs:
        raise EvidenceError("There is nothing to update. Name an answer that was saved as JSON.")
    failed = False
    for name, job in jobs:
        try:
            click.echo(printable("\n  ".join([name, *job()])))
        except EvidenceError as error:
            click.echo(printable(f"{name} is unchanged. {reword(str(error), 'command')}"), err=True)
            failed = True
    if failed:
        raise click.exceptions.Exit(1)


def _with_abstracts(paths: tuple[str, ...]) -> list[object]:
    from evidenceqa.library.database import is_library
    from evidenceqa.sources.files import read
    from evidenceqa.sources.pubmed import PubMed

    files = [path for path in paths if not is_library(path)]
    filled = [PubMed().fill_abstracts(read(*files), progress=_show_progress)] if files else []
    return [*filled, *(path for path in paths if path not in files)]


def _question_and_paths(arguments: tuple[str, ...], paths: tuple[str, ...]) -> tuple[str, tuple[str, ...]]:
    """``--from`` takes one value, so further paths, as a shell's ``*.ris`` gives, arrive as arguments."""
    if len(arguments) > 1 and not paths:
        raise EvidenceError(
            'Put the question in quotes, as in: evidenceqa ask "Does aspirin prevent stroke?"'
        )
    # Unlike pathlib, os.path does not raise on a question too long to be a file's name.
    unknown = [text for text in arguments if not os.path.exists(text)]  # noqa: PTH110
    question = next(iter(unknown or arguments), "")
    further = list(arguments)
    if further:
        further.remove(question)
    if not all(path.strip() for path in paths):
        raise EvidenceError("--from needs the path of a file, a folder or a library.")
    return question, (*paths, *further)


def _check_destination(out: Path, paths: tuple[str, ...]) -> None:
    """Before the search, so that a slip costs no waiting."""
    from evidenceqa.display.formats import find_format
    from evidenceqa.sources.files import list_files
    from evidenceqa.writing import spare_sources

    find_format(out)
    target = out.expanduser().resolve()
    if not target.parent.is_dir():
        raise EvidenceError(f"Cannot write {out}: its folder does not exist.")
    # In a folder, an earlier answer may lie among the sources. Saving tells them apart.
    named = (path for path in paths if not Path(path).expanduser().is_dir())
    spare_sources(out, (file for path in named for file in list_files(path)))


def _show_progress(stage: str, done: int, total: int) -> None:
    if sys.stderr.isatty():
        line = f"{stage} {done:,} of {total:,}" if total > 1 else stage
        click.echo(f"\r{line:<60}\r", nl=False, err=True)


def _print(page: "Page", as_json: bool) -> None:
    if as_json:
        from evidenceqa.display import saved

        click.echo(saved.write(page))
        return
    from evidenceqa.display import text

    terminal = sys.stdout.isatty()
    width = min(shutil.get_terminal_size().columns - 1, _WIDEST) if terminal else None
    colour = terminal and not os.environ.get("NO_COLOR")
    click.echo(text.render(page, width=width, colour=colour))
