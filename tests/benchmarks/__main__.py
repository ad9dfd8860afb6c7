"""Print the figures as a Markdown table; exit with 1 if a required figure is missed."""

import subprocess
import sys
from importlib import import_module
from pathlib import Path

from tests.benchmarks.harness import unit


def main(group=None, *names):
    groups = sorted(p.stem.removeprefix("bench_") for p in Path(__file__).parent.glob("bench_*.py"))
    if group is None:
        # A process each: a window changes how memory is handed out for all that follows it.
        statuses = [subprocess.call([sys.executable, "-m", __package__, each]) for each in groups]
        sys.exit(any(statuses))
    if group not in groups:
        sys.exit(f"the groups are: {', '.join(groups)}")
    u, missed = unit(), False
    print(f"\n{group}: U = {u * 1000:.2f} ms\n")
    print("| Work | ms | U | Required | Aim | |\n|---|--:|--:|--:|--:|---|")
    for row in import_module(f"tests.benchmarks.bench_{group}").rows(names):
        units = row.seconds / u
        late = row.required is not None and units > row.required
        missed |= late
        verdict = "MISSED" if late else "aim met" if units <= (row.aim or 0) else ""
        cells = row.name, f"{row.seconds * 1000:.1f}", f"{units:.1f}", row.required, row.aim
        print("|", " | ".join(str(c or "") for c in cells), f"| {verdict} {row.note} |", flush=True)
    sys.exit(missed)


if __name__ == "__main__":
    main(*sys.argv[1:])
