"""``evidenceqa hedges``: learn, review, mark and tables."""

from pathlib import Path
from typing import BinaryIO

import click

from evidenceqa.errors import EvidenceError

_files = click.argument("files", nargs=-1, required=True)
_ANSWERS = click.Choice(["yes", "no", "skip", "quit", "y", "n", "s", "q"], case_sensitive=False)


@click.group()
def hedges() -> None:
    """Find hedges, learn your own hedge keywords, or rerun the experiments."""


@hedges.command()
@_files
@click.option("--out", required=True, type=click.Path(path_type=Path), help="The JSON file to write.")
@click.option(
    "--seed", "seeds", multiple=True, help="A sure hedge word; repeat it.  [default: suggest, likely]"
)
@click.option(
    "--dictionary", type=click.File("rb"), help="Outside keywords, one a line, to admit if reliable."
)
@click.option("--force", is_flag=True, help="Replace an existing list, and any review in it.")
def learn(
    files: tuple[str, ...], out: Path, seeds: tuple[str, ...], dictionary: BinaryIO | None, force: bool
) -> None:
    """Learn hedge keywords from the unlabelled abstracts in FILES."""
    from bs4.dammit import UnicodeDammit

    from evidenceqa.papers.szarvas.learning import SEEDS, learn_keywords
    from evidenceqa.sources.files import read

    if out.expanduser().exists() and not force:
        raise EvidenceError(f"{out} exists, and may hold a review. Choose another name, or add --force.")
    outside = (UnicodeDammit(dictionary.read()).unicode_markup or "").splitlines() if dictionary else []
    keywords = learn_keywords(read(*files), seeds=seeds or SEEDS, dictionary=outside)
    keywords.save(out)
    click.echo(f"{keywords}. Next: evidenceqa hedges review {out}")


@hedges.command()
@click.argument("path", metavar="LIST")
@click.option("--accept", multiple=True, metavar="PHRASE", help="Accept or add a phrase; repeat it.")
@click.option("--reject", multiple=True, metavar="PHRASE", help="Reject a phrase; repeat it.")
def review(path: str, accept: tuple[str, ...], reject: tuple[str, ...]) -> None:
    """Accept or reject the keywords of LIST. With no options, it asks about each, those in use first."""
    from evidenceqa.reading.hedges import load_keywords

    keywords = load_keywords(path)
    if accept or reject:
        keywords = keywords.review(accept=accept, reject=reject)
        keywords.save(path)
    else:
        for keyword in [keyword for keyword in keywords.review_order if keyword.verdict == "unreviewed"]:
            about = f"{keyword.phrase!r} ({keyword.count:,} sentences, P {keyword.probability:.2f})"
            answer = click.prompt(f"{about}: a hedge? yes/no/skip/quit", type=_ANSWERS, show_choices=False)[0]
            if answer == "q":
                break
            phrase = [keyword.phrase]
            keywords = keywords.review(accept=phrase * (answer == "y"), reject=phrase * (answer == "n"))
            keywords.save(path)  # After each answer, so that an interruption loses none.
    click.echo(f"{keywords}.")


@hedges.command()
@_files
@click.option("--keywords", metavar="LIST", help="Use this saved list, and not the default detector.")
def mark(files: tuple[str, ...], keywords: str | None) -> None:
    """Print each hedged sentence of FILES: its PMID, its cues and its text, parted by tabs."""
    from evidenceqa.reading.hedges import find_cues, load_keywords
    from evidenceqa.sources.files import read
    from evidenceqa.text.sentences import split_sentences

    find = load_keywords(keywords).find_cues if keywords else find_cues
    for record in read(*files):
        source = (record.pmid or "-") + " [Model-written paraphrase]" * record.paraphrase
        for span in split_sentences(record.abstract):
            if cues := find(record.abstract, span.start, span.end):
                found = ", ".join(cue.text for cue in cues)
                click.echo(f"{source}\t{found}\t{record.abstract[span.start : span.end]}")


@hedges.command()
@click.option(
    "--out", type=click.Path(file_okay=False, path_type=Path), help="A folder for JSON, CSV, LaTeX, PNG."
)
def tables(out: Path | None) -> None:
    """Rerun Szarvas's experiments and score the default detector. It takes about two minutes."""
    from evidenceqa.papers.szarvas.experiments import run_experiments

    results = run_experiments()
    click.echo(results)
    if out:
        results.save(out)
