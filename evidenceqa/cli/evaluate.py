"""``evidenceqa evaluate``: the paper's experiments, and comparisons of summarisers."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

import click

from evidenceqa.errors import EvidenceError

if TYPE_CHECKING:
    from evidenceqa.evaluation.displays import CurveDisplay
    from evidenceqa.evaluation.measures import Unit
    from evidenceqa.evaluation.tables import Table

_TOPICS = "sample, train, test, or a file of topics."
_USUAL_SYSTEMS = ("random", "lead", "conclusions", "longest", "mmr", "paper", "ours", "oracle")


@click.group(invoke_without_command=True)
@click.option("--topics", default="train", show_default=True, help=_TOPICS)
@click.option("--out", type=Path, default="replication", show_default=True, help="The folder to write to.")
@click.pass_context
def evaluate(context: click.Context, topics: str, out: Path) -> None:
    """Regenerate the tables and figures of Niu, Zhu and Hirst, or compare summarisers.

    With no command, it runs the paper's experiments by ten-fold cross-validation.
    """
    if context.invoked_subcommand:
        for name in ("topics", "out"):
            if context.get_parameter_source(name) is not click.core.ParameterSource.DEFAULT:
                raise EvidenceError(f"Put --{name} after {context.invoked_subcommand}, not before it.")
        return
    from evidenceqa.evaluation.running import find_topics
    from evidenceqa.papers.niu.tables import Replication

    _report(Replication(find_topics(topics)), out)


@evaluate.command()
@click.argument("names", nargs=-1, metavar="[SYSTEM]...")
@click.option("--topics", default="test", show_default=True, help=_TOPICS)
@click.option(
    "--ratio", "ratios", type=float, multiple=True, default=(0.1, 0.2, 0.3, 0.4), help="Repeatable."
)
@click.option(
    "--unit", type=click.Choice(["sentences", "words"]), default="sentences", help="What a ratio counts."
)
@click.option("--rouge", type=click.Choice(["fast", "rouge-score"]), default="fast", help="Whose ROUGE.")
@click.option(
    "--against", help="The system that the others are tested against.  [default: paper, or the first]"
)
@click.option("--out", type=Path, help="A folder for the tables (CSV, LaTeX) and figures.")
def systems(
    names: tuple[str, ...],
    topics: str,
    ratios: tuple[float, ...],
    unit: "Unit",
    rouge: str,
    against: str | None,
    out: Path | None,
) -> None:
    """Compare built-in systems (such as paper, ours, mmr) and files of other systems' output."""
    from evidenceqa import evaluation

    names = names or _USUAL_SYSTEMS
    result = evaluation.evaluate(names, topics, ratios, unit=unit, rouge=rouge)
    parts: dict[str, Table | CurveDisplay] = {
        "means": result.table(),
        "rouge-extract": result.rouge_table("extract"),
        "rouge-wording": result.rouge_table("wording"),
        "survival": result.survival_table(),
    }
    if len(names) > 1:
        # Free text has no sentence F, so it is tested on ROUGE.
        written = result.scores.groupby("system")["F"].count().eq(0).any()
        baseline = against or ("paper" if "paper" in names else names[0])
        parts["tests"] = result.compare(baseline, "ROUGE-Lsum F (wording)" if written else "F")
    if out:
        parts["rouge"] = result.plot_rouge()
        if any(run.curves for run in result.runs.values()):
            parts["roc"] = result.plot_roc()
    _report(parts.items(), out)
    if out:
        result.table(by_topic=True).save(out / "by-topic.csv")


@evaluate.command()
@click.argument("topics")
@click.argument("out", type=Path)
def export(topics: str, out: Path) -> None:
    """Write TOPICS (sample, train, test or a file) to the JSON file OUT, with an id for each sentence.

    The summaries of a hand-written file are first matched to their abstracts' sentences.
    """
    from evidenceqa.evaluation.running import find_topics
    from evidenceqa.evaluation.topic_files import save_topics

    if out.exists():
        raise EvidenceError(
            f"{out} exists, and may hold corrected matches. Remove it, or choose another name."
        )
    found = find_topics(topics)
    save_topics(found, out)
    for note in dict.fromkeys(note for topic in found for note in topic.notes):
        click.echo(note)
    click.echo(
        f"Wrote {len(found)} topics, {sum(len(topic.sentences) for topic in found)} sentences, to {out}."
    )


@evaluate.command()
@click.option("--topics", default="test", show_default=True, help=_TOPICS)
def agreement(topics: str) -> None:
    """Measure automatic matching against the extracts that came with the topics."""
    from evidenceqa.evaluation.matching import matching_agreement
    from evidenceqa.evaluation.running import find_topics

    click.echo(matching_agreement(find_topics(topics)))


def _report(parts: "Iterable[tuple[str, Table | CurveDisplay]]", folder: Path | None) -> None:
    """Print each table as it comes, and save everything if there is a folder."""
    from evidenceqa.evaluation.tables import Table

    if folder:
        try:
            folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise EvidenceError(
                f"Cannot make the folder {folder}: {error.strerror}. Choose another."
            ) from None
    for name, part in parts:
        if isinstance(part, Table):
            click.echo(f"{part}\n")
        for suffix in ("csv", "tex") if isinstance(part, Table) else ("png", "svg"):
            if folder:
                part.save(folder / f"{name}.{suffix}")
    if folder:
        click.echo(f"The tables and figures are in {folder}.")
