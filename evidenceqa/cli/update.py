"""``evidenceqa update``: saved answers, brought up to date."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

import click

from evidenceqa.errors import EvidenceError, reword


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
