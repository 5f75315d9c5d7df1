"""Takes every measure, and writes report.md and chart.svg. Usage: report.py MEASURE_BINARY FOLDER [NPM_PACKAGE]"""

from __future__ import annotations

import json
import os
import statistics
import subprocess
import sys
from pathlib import Path
from typing import Any

import history
import scaling
import timing
from matplotlib import rc_context
from matplotlib.figure import Figure
from timing import Timing

HERE = Path(__file__).parent
STARTS = 11
RUST_JOBS = {
    "tag": "jieba-rs `tag`",
    "analysis": "beiwang `analyze`",
    "turn": "beiwang `observe`",
    "memorandum": "beiwang `observe`, with a user and the memorandum read",
    "tenfold": "beiwang `observe`, ten times the packs",
}
PYTHON_JOBS = {**RUST_JOBS, "rjieba": "rjieba `tag`"}


def output_of(*command: str | Path) -> Any:
    return json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)


def footprint(name: str) -> Any:
    return output_of(sys.executable, HERE / "footprint.py", name)


def number(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.1f}" if value >= 10 else f"{value:.2f}"


def table(header: str, rows: list[tuple[str, ...]]) -> str:
    """The first column is text, and the rest are figures."""
    names = tuple(header.split(" | "))
    rule = ("---",) + ("--:",) * (len(names) - 1)
    return "".join(f"| {' | '.join(row)} |\n" for row in [names, rule, *rows])


def ratios(measure: str, rust: dict[str, Any], python: dict[str, Timing], messages: list[str]) -> str:
    prepare = timing.prepare_by_turn(messages, (10, 200))
    starts = [{**footprint("start"), "jieba": output_of(measure, "dictionary")} for _ in range(STARTS)]
    start = {name: statistics.median(each[name] for each in starts) for name in starts[0]}
    tag, turn, tenfold = (rust[job]["mean"] for job in ("tag", "turn", "tenfold"))
    from_python, with_memorandum, rjieba = (python[job].mean for job in ("turn", "memorandum", "rjieba"))

    def pair(ours: float, theirs: float, unit: str = "µs") -> tuple[str, str]:
        return f"{number(ours)} and {number(theirs)} {unit}", f"{number(ours / theirs)}×"

    rows = [
        ("A turn in Rust, to jieba-rs `tag`", *pair(turn, tag), "≤ 11×"),
        ("A turn from Python, to `rjieba.tag`", *pair(from_python, rjieba), "≤ 3×"),
        ("The same, with a user and the memorandum read", *pair(with_memorandum, rjieba), "≤ 5×"),
        ("`jieba.posseg`, to a turn from Python", *pair(python["jieba.posseg"].mean, from_python), "≥ 45×"),
        ("`prepare` from Python, turn 200 to turn 10", *pair(prepare[200], prepare[10]), "≤ 5×"),
        ("Turns a second in Rust, two threads to one", "", f"{number(rust['two_threads'])}×", "≥ 1.8×"),
        ("A turn with ten times the words and rules, to one without", *pair(tenfold, turn), "≤ 1.5×"),
        (
            "Python import to first result, to `Jieba::new()`",
            *pair(start["seconds"] * 1e3, start["jieba"] * 1e3, "ms"),
            "≤ 1.5×",
        ),
        ("Resident memory that the start adds", "", f"{number(start['mebibytes'])} MiB", "≤ 60 MiB"),
        ("Resident memory for a session of three facts", "", f"{number(footprint('sessions'))} bytes", "≤ 1,400 bytes"),
    ]
    return table("Measure | Times | Result | Target", rows)


def in_node(measure: str, rust: dict[str, Any], package: str, corpus: Path) -> str:
    script = ("node", HERE / "node.mjs", package)
    node = output_of(*script, corpus)
    starts = [(output_of(*script), output_of(measure, "start")) for _ in range(STARTS)]
    start, native_start = (statistics.median(each) * 1e3 for each in zip(*starts, strict=True))
    pairs = [(RUST_JOBS[job], node[job], rust[job]["mean"], "µs", "≤ 3×" if job == "turn" else "") for job in node]
    pairs.append(("From the import to the first turn", start, native_start, "ms", "≤ 4×"))
    rows: list[tuple[str, ...]] = [
        (name, f"{number(ours)} and {number(native)} {unit}", f"{number(ours / native)}×", target)
        for name, ours, native, unit, target in pairs
    ]
    return table("In Node, to Rust | Times | Result | Target", rows)


def growth() -> str:
    rows = []
    for name in scaling.SHAPES:
        sizes = (scaling.LIMIT // 10, scaling.LIMIT)
        tenth, whole = (output_of(sys.executable, HERE / "scaling.py", name, str(size)) for size in sizes)
        ratio = whole["seconds"] / tenth["seconds"]
        rows.append((name, number(whole["seconds"] * 1e3), f"{number(ratio)}×", number(whole["mebibytes"])))
    return table("1 MiB of | ms | To a tenth of it | Peak MiB", rows)


def row(name: str, taken: Timing) -> tuple[str, ...]:
    return name, number(taken.mean), number(taken.p50), number(taken.p99), f"{1e6 / taken.mean:,.0f}"


def draw(python: dict[str, Timing], path: Path) -> None:
    """Dots, since a bar's length means nothing on a logarithmic axis."""
    figure = Figure(figsize=(8, 1.1 + 0.36 * len(python)), layout="constrained")
    axes = figure.subplots()
    for job, taken in sorted(python.items(), key=lambda item: -item[1].mean):
        name = PYTHON_JOBS.get(job, job).replace("`", "")
        axes.plot(taken.mean, name, "o", markersize=9, color="#0b62b5" if job in RUST_JOBS else "#777777")
        axes.annotate(number(taken.mean), (taken.mean, name), (9, 0), textcoords="offset points", va="center")
    axes.set(xscale="log", xlabel="Mean microseconds a message, from Python (logarithmic)")
    axes.set_xlim(1, 4 * max(taken.mean for taken in python.values()))
    axes.margins(y=0.1)
    axes.xaxis.set_major_formatter("{x:,.0f}")
    axes.grid(axis="x", color="#e4e4e4")
    axes.spines[["top", "right"]].set_visible(False)
    with rc_context({"svg.fonttype": "none", "svg.hashsalt": "beiwang"}):
        figure.savefig(path, metadata={"Date": None})


def main(measure: str, folder: Path, package: str | None = None) -> None:
    corpus = Path(os.environ.get("BEIWANG_CORPUS", timing.SAMPLE))
    messages = timing.read_corpus(corpus)
    rust, python, stores = output_of(measure), timing.side_by_side(messages), timing.stores(messages)
    python |= {name: timing.one_pass(job, messages) for name, job in timing.slow_peers().items()}

    long_ratios, long_timings = history.measure(messages)

    columns = "Mean µs | p50 | p99 | A second"
    size = statistics.fmean(len(message.encode()) for message in messages)
    parts = [
        f"{corpus.name}: {len(messages):,} messages of {size:.0f} bytes on average\n",
        ratios(measure, rust, python, messages),
        table(f"In Rust | {columns}", [row(name, Timing(**rust[job])) for job, name in RUST_JOBS.items()]),
        table(f"From Python | {columns}", [row(PYTHON_JOBS.get(job, job), taken) for job, taken in python.items()]),
        in_node(measure, rust, package, corpus) if package else "SKIPPED: Node (see scripts/pack-js)\n",
        table(f"`observe` from Python, on | {columns}", [row(name, taken) for name, taken in stores.items()]),
        table("Long histories | Figures | Result | Target", long_ratios),
        table(f"Long histories | {columns}", [row(name, taken) for name, taken in long_timings.items()]),
        growth(),
    ]
    (folder / "report.md").write_text("\n".join(parts), "utf-8")
    draw(python, folder / "chart.svg")
    print(*parts, f"Saved as report.md and chart.svg in {folder}", sep="\n")


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]), *sys.argv[3:])
