"""Time reading and asking against release 0.1.0, in turns in one run.

    python benchmarks/against_release.py PYTHON [read] [ask] [command]

PYTHON is an interpreter that has release 0.1.0 (commit 9d70fd9) installed. Each side runs in a process of its
own, which loads its models first. Every abstract is new to it.
"""

import json
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path
from random import Random

from evidenceqa import load_sample
from evidenceqa.datasets.abstracts import fetch_cohen
from evidenceqa.datasets.mirror import read_label_lines

# It answers each line of JSON with the seconds that it took, and its peak memory in MB.
WORKER = """
import json, resource, sys, time
import evidenceqa as eq
for line in sys.stdin:
    code, given = json.loads(line)
    start = time.perf_counter()
    exec(code)
    print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024, flush=True)
"""


class Side:
    def __init__(self, python, folder):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        self.process = subprocess.Popen([python, "-c", WORKER], cwd=folder, **pipes)

    def run(self, code, given=None):
        print(json.dumps([code, given]), file=self.process.stdin, flush=True)
        seconds, self.peak = map(float, self.process.stdout.readline().split())
        return seconds


def compare(name, sides, code, inputs):
    old, new = zip(*([side.run(code, given) for side in sides] for given in inputs), strict=True)
    old, new = statistics.median(old), statistics.median(new)
    print(f"{name}: {new:.2f} s against {old:.2f} s, {new / old:.2f} times; peak {sides[1].peak:.0f} MB")


def read(sides, records, folder):
    code = "eq.analyze([eq.Record(**values) for values in given])"
    warm, *batches = [[record.to_dict() for record in records[at : at + 50]] for at in range(0, 300, 50)]
    for side in sides:
        side.run(code, warm)
    compare("Reading 50 abstracts", sides, code, batches)


def ask(sides, records, folder):
    for number, side in enumerate(sides):
        path = Path(folder, f"{number}.db")
        path.with_suffix(".jsonl").write_text(
            "".join(json.dumps(r.to_dict()) + "\n" for r in records), "utf-8"
        )
        adding = [
            side.process.args[0],
            "-m",
            "evidenceqa",
            "library",
            "add",
            path,
            path.with_suffix(".jsonl"),
        ]
        subprocess.run(adding, cwd=folder, check=True, capture_output=True)
        side.run("library = eq.Library(given); eq.ask('Does baclofen help hiccups?', library)", str(path))
    questions = [line["question"] for line in read_label_lines("answers")][::3]
    compare("An answer from the library, nothing read before", sides, "eq.ask(given, library)", questions)
    compare("The same, with its readings stored", sides, "eq.ask(given, library)", questions)


def command(sides, records, folder):
    code = "import subprocess; subprocess.run([sys.executable, *given], check=True, capture_output=True)"
    questions = [["-m", "evidenceqa", "ask", question, "--sample"] for question in load_sample().questions]
    compare("evidenceqa ask --sample, the whole process", sides, code, questions * 3)


if __name__ == "__main__":
    release, *parts = sys.argv[1:]
    abstracts = fetch_cohen(keywords=True)
    Random(0).shuffle(abstracts)
    for part in (part for part in (read, ask, command) if not parts or part.__name__ in parts):
        with tempfile.TemporaryDirectory() as scratch:
            part([Side(python, scratch) for python in (release, sys.executable)], abstracts, scratch)
