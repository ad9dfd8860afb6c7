"""Print the figures as a Markdown table; exit with 1 if a required figure is missed."""

import sys
from importlib import import_module
from pathlib import Path

from tests.benchmarks.harness import unit


def main(group=None, *names):
    groups = sorted(p.stem.removeprefix("bench_") for p in Path(__file__).parent.glob("bench_*.py"))
    if group not in (None, *groups):
        sys.exit(f"the groups are: {', '.join(groups)}")
    missed = False
    for each in [group] if group else groups:
        u = unit()
        print(f"\n{each}: U = {u * 1000:.2f} ms\n")
        print("| Work | ms | U | Required | Aim | |\n|---|--:|--:|--:|--:|---|")
        for row in import_module(f"tests.benchmarks.bench_{each}").rows(names):
            units = row.seconds / u
            late = row.required is not None and units > row.required
            missed |= late
            verdict = "MISSED" if late else "aim met" if units <= (row.aim or 0) else ""
            cells = row.name, f"{row.seconds * 1000:.1f}", f"{units:.1f}", row.required, row.aim
            print(
                "|",
                " | ".join(str(c or "") for c in cells),
                f"| {verdict} {row.note} |",
                flush=True,
            )
    sys.exit(missed)


if __name__ == "__main__":
    main(*sys.argv[1:])
