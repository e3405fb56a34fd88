"""Run the benchmarks whose name holds one of the given words, and print a Markdown table.

A benchmark is a function `bench_*` in a file `bench_*.py` that yields measurements. Functions named
`long_*` take many minutes, and run only when a word names them in full.
"""

import sys
from importlib import import_module
from pathlib import Path


def chosen(words):
    for file in sorted(Path(__file__).parent.glob("bench_*.py")):
        for name, function in list(vars(import_module(file.stem)).items()):
            matches = not words or any(word in f"{file.stem}.{name}" for word in words)
            if (name.startswith("bench_") and matches) or name in words:
                yield function


def row(measured):
    value, unit, target = measured.value, measured.unit, ""
    if measured.at_least is not None:
        target = f"≥ {measured.at_least:g} {unit}" + ", missed" * (value < measured.at_least)
    if measured.at_most is not None:
        target = f"≤ {measured.at_most:g} {unit}" + ", missed" * (value > measured.at_most)
    figure = f"{value:,.0f}" if value >= 100 else f"{value:.3g}"
    return f"| {measured.what} | {figure} {unit} | {target} |"


if __name__ == "__main__":
    print("| What | Measured | Target |\n|---|---|---|")
    for benchmark in chosen(sys.argv[1:]):
        for measurement in benchmark():
            print(row(measurement), flush=True)
