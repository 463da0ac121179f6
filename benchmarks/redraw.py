"""How long the evaluation panel takes to answer a move of its ratio. Run: python benchmarks/redraw.py

The time is the kernel's, from the slider's new value until the figure, table and summaries are ready to send.
"""

import statistics
import time

from evidenceqa.widgets.research.evaluation import EvaluationPanel


def moves(panel):
    seconds = []
    for ratio in (0.1, 0.3, 0.4, 0.25, 0.2):
        start = time.process_time()
        panel.ratio.value = ratio
        seconds.append(time.process_time() - start)
    assert panel.result is not None and not panel.status.message.value
    size = f"{len(panel.result.topics)} topics, {len(panel.result.runs)} systems"
    print(f"{size}: median {statistics.median(seconds):.2f} s, longest {max(seconds):.2f} s")


def main():
    for topics in ("sample", "test"):
        panel = EvaluationPanel(topics=topics)
        moves(panel)
    for box in panel.systems.boxes.values():
        box.value = True
        panel.status.wait()
    moves(panel)


if __name__ == "__main__":
    main()
