"""Usage: bench_table.py SEED OUT PART...

Merges the JSON files of the benchmark programs into OUT, with one row per comparison and peer, and
prints the rows, worst ratio against its goal first. admin/bench.sh calls this.
"""

import json
import math
import sys
from pathlib import Path


def rows_of(benchmark):
    for key, peer_time in benchmark.items():
        if key.startswith("peer:"):
            peer = key.removeprefix("peer:")
            yield {
                "work": benchmark["name"].partition("/iterations:")[0],
                "microseconds": benchmark["real_time"],
                "peer": peer,
                "peer_microseconds": peer_time,
                "ratio": peer_time / benchmark["real_time"],
                "goal": benchmark["goal:" + peer] or None,
            }


def margin(row):
    return row["ratio"] / row["goal"] if row["goal"] else math.inf


def print_table(rows):
    work, peer = (max(len(row[key]) for row in rows) for key in ("work", "peer"))
    print(f"{'work':{work}} {'us':>11}  {'peer':{peer}} {'us':>11} {'ratio':>7} {'goal':>5}")
    for row in rows:
        goal = f" {row['goal']:5.2f}" if row["goal"] else ""
        print(
            f"{row['work']:{work}} {row['microseconds']:11.3f}  {row['peer']:{peer}}"
            f" {row['peer_microseconds']:11.3f} {row['ratio']:7.2f}{goal}"
            + (" MISSED" if margin(row) < 1 else "")
        )
    goals = [row for row in rows if row["goal"]]
    print(f"{sum(margin(row) >= 1 for row in goals)} of {len(goals)} goals met")


def main(seed, out, *paths):
    # A program in which the filter matches nothing leaves its file empty.
    parts = [json.loads(text) for path in paths if (text := Path(path).read_text())]
    rows = [row for part in parts for each in part["benchmarks"] for row in rows_of(each)]
    if not rows:
        sys.exit("no benchmark ran")
    rows.sort(key=margin)
    merged = {"seed": int(seed), "context": parts[0]["context"], "rows": rows}
    Path(out).parent.mkdir(parents=True, exist_ok=True)
    Path(out).write_text(json.dumps(merged, indent=1) + "\n")
    print_table(rows)


if __name__ == "__main__":
    main(*sys.argv[1:])
