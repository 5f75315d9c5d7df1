"""Counts the merges that `resume` makes on tests/resume/pairs.jsonl, for docs/stores.md."""

import argparse
import json
from collections import Counter
from pathlib import Path

from beiwang import Memory
from beiwang.embeddings import SentenceEmbedder

PAIRS = Path(__file__).resolve().parents[1] / "tests/resume/pairs.jsonl"
NOW = "2026-12-25T10:00:00+08:00"


def measure(memory: Memory) -> dict[str, tuple[int, int]]:
    """For each kind of opening, how many were merged and how many there are."""
    merged: Counter[str] = Counter()
    total: Counter[str] = Counter()
    for number, line in enumerate(PAIRS.read_text("utf-8").splitlines()):
        pair, user = json.loads(line), str(number)
        for message in pair["earlier"]:
            memory.observe("earlier", message, user=user, now=NOW)
        total[pair["kind"]] += 1
        merged[pair["kind"]] += memory.resume("later", pair["opening"], user=user, now=NOW).source is not None
    return {kind: (merged[kind], total[kind]) for kind in total}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", action="store_true", help="use SentenceEmbedder in place of the default vector")
    parser.add_argument("--threshold", type=float, nargs="+", default=[0.85])
    arguments = parser.parse_args()
    embedder = SentenceEmbedder() if arguments.model else None
    for threshold in arguments.threshold:
        counts = measure(Memory(embedder=embedder, resume_threshold=threshold))
        print(f"{threshold}:", ", ".join(f"{kind} {merged}/{total}" for kind, (merged, total) in counts.items()))


if __name__ == "__main__":
    main()
