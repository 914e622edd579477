"""Usage: bench_page.py BENCHMARKS.json

Rewrites the tables of docs/performance.md, and draws its plots, from what admin/bench.sh wrote.
Needs matplotlib.
"""

import json
import math
import re
import statistics
import sys
from pathlib import Path
from typing import NamedTuple

import matplotlib.pyplot as plt

DOCS = Path(__file__).resolve().parents[1] / "docs"


class Topic(NamedTuple):
    """The rows whose work and peer match, and whose size lies in [least, most)."""

    title: str
    work: str
    peer: str
    least: float = 0
    most: float = math.inf


UP = r"gpu/upload to \w+/\d+$"
FUNCTIONS = r"math/gpu/(?!divide|sqrt|multiply|exp|abs|pow/)"
SECTIONS = {
    "Transfers": [
        Topic("upload, 1e6 and 1e7 atoms", UP, "raw copy, kernel", 1e6),
        Topic("upload, 1e6 and 1e7 atoms", UP, "cast, copy", 1e6),
        Topic("upload, 1e5 atoms", UP, "cast, copy", 1e5, 1e6),
        Topic("upload, 1e5 to 1e7 atoms", UP, "limit: wire or read", 1e5),
        Topic("upload, 1e3 to 3e4 atoms", UP, "cast, copy", 0, 1e5),
        Topic("upload, one thread", "gpu/upload to planes/1 thread", "cast, copy"),
        Topic("upload, pinned", "gpu/upload to planes/pinned", "raw copy, kernel"),
        Topic("download and add, 1e5 to 1e7 atoms", r"gpu/download and add/\d+$", "copy, add", 1e5),
        Topic("download and add, 1e3 to 3e4 atoms", "gpu/download and add", "copy, add", 0, 1e5),
        Topic("no conversion, 10 MB and up", r"gpu/\w+ unchanged/\d", "cudaMemcpy"),
        Topic("upload through a map", r"gpu/upload, \w+ gather", "gather loop, copy"),
        Topic("GPU copy, atoms' layouts", "gpu/copy/(?!xyz to|matrix|rows and)", "plain copy", 1e7),
        Topic("GPU copy, grids' axes", "gpu/copy/(xyz to|matrix)", "plain copy"),
        Topic("GPU copy, rows to planes", "gpu/copy/", "cublasSgeam"),
        Topic("GPU copy through a map", "gpu/copy/", "hand-written loop"),
        Topic("CPU copy, atoms' layouts", "cpu/copy/(?!xyz to|matrix|double-s|integer)", "memcpy", 1e7),
        Topic("CPU copy, grids' axes", "cpu/copy/(xyz to|matrix)", "memcpy"),
        Topic("CPU copy to double-single or int", "cpu/copy/(double-s|integer)", "memcpy"),
        Topic("CPU copy through a map", "cpu/copy/", "hand-written loop"),
    ],
    "Math": [
        Topic("GPU divide", "math/gpu/divide", "cuda::std"),
        Topic("GPU sqrt", "math/gpu/sqrt", "cuda::std"),
        Topic("GPU multiply, exp, abs", "math/gpu/(multiply|exp|abs)", "cuda::std"),
        Topic("GPU multiply", "math/gpu/multiply", "Thrust"),
        Topic("GPU pow", "math/gpu/pow/", "cuda::std"),
        Topic("GPU, every other function", FUNCTIONS, "cuda::std"),
        Topic("GPU, every other function", FUNCTIONS, "Thrust"),
        Topic("CPU divide, sqrt, double abs", "math/cpu/(divide|sqrt|abs/d)", "std::complex"),
        Topic("CPU double-double", "math/cpu/", "QD"),
    ],
    "Reductions": [
        Topic("GPU sum, 3e7 values and up", "reduction/gpu/sum/", "CUB", 3e7),
        Topic("GPU sum, up to 3e5 values", "reduction/gpu/sum/", "CUB", 0, 1e6),
        Topic("GPU compensated sum, up to 3e5 values", "reduction/gpu/compensated", "CUB", 0, 1e6),
        Topic("GPU sum, 3e6 values and up", "reduction/gpu/sum/", "CUB reproducible"),
        Topic("GPU sum over 200 binades", "reduction/gpu/", "narrow data"),
        Topic("GPU kinetic tensor and momentum", "reduction/gpu/", "CUB per quantity"),
        Topic("GPU kinetic tensor and momentum", "reduction/gpu/", "CUB fused"),
        Topic("GPU segments and maximum", "reduction/gpu/(segments|maximum)", "CUB"),
        Topic("GPU scatter, 1e6 atoms", "reduction/gpu/scatter-within", "64-bit atomics", 1e6),
        Topic("GPU scatter, 3e4 atoms", "reduction/gpu/scatter-within", "64-bit atomics", 0, 1e6),
        Topic("GPU scatter", "reduction/gpu/scatter-within", "float atomics"),
        Topic("CPU sum in cache, one thread", "reduction/cpu1/sum/", "ordered loop", 1e3),
        Topic("CPU sum in cache", "reduction/cpu1?/sum/", "vectorised sum", 1e3, 1e7),
        Topic("CPU sum from memory", "reduction/cpu1?/sum/", "vectorised sum", 1e7),
        Topic("CPU sum over 200 binades", "reduction/cpu", "narrow data"),
        Topic("CPU scatter", "reduction/cpu/scatter-within", "64-bit atomics"),
        Topic("allReduce of seven sums, 2 ranks", "reduction/mpi2/seven-exact-sums$", "MPI_Allreduce of doubles"),
    ],
    "BLAS": [
        Topic("GPU scal, float, 3e6 values and up", r"gpu/scal/s/\d+(/mis|$)", "cuBLAS", 3e6),
        Topic("GPU scal, double, 3e6 values and up", r"gpu/scal/d/\d+(/mis|$)", "cuBLAS", 3e6),
        Topic("GPU scal, 3e7 values and up", "gpu/scal/", "device copy", 3e7),
        Topic("GPU axpy, 3e7 values and up", "gpu/axpy/", "bandwidth of a copy"),
        Topic("GPU dot, asum, iamax, 3e7 and up", "gpu/(dot|asum|iamax)/", "bandwidth of a read"),
        Topic("GPU nrm2, up to 3e5 values", r"gpu/nrm2/[sd]/\d+(/mis|$)", "cuBLAS", 0, 1e6),
        Topic("GPU, every routine, size and increment", "gpu/", "cuBLAS"),
        Topic("GPU scalAndSumOfSquares", "gpu/", "cuBLAS scal, nrm2"),
        Topic("GPU scalBatch", "gpu/", "a cuBLAS call each"),
        Topic("GPU factor per component or group", "gpu/", "cuBLAS, one factor"),
        Topic("GPU axpy and dot, padded or mixed layouts", "gpu/", "cuBLAS, contiguous"),
        Topic("CPU scal, axpy, swap, iamax", "cpu/(scal|axpy|swap|iamax)/", "OpenBLAS", 1e3),
        Topic("CPU dot, nrm2, asum from memory", "cpu/(dot|nrm2|asum)/", "OpenBLAS", 1e7),
        Topic("CPU dot, nrm2, asum in cache", "cpu/(dot|nrm2|asum)/", "OpenBLAS", 1e3, 1e7),
    ],
    "Kernels and sorting": [
        Topic("CPU forEach", "forEach/cpu/kick", "plain loop"),
        Topic("CPU forEach", "forEach/cpu/kick", "OpenMP and AVX2"),
        Topic("GPU forEach", "forEach/gpu/", "pointers"),
        Topic("CPU double-single drift", "math/drift/", "plain loop in double"),
        Topic("CPU reduce", "reduction/cpu1/kinetic-energy", "a plain loop"),
        Topic("CPU segments", "reduction/cpu1/segments", "a plain loop"),
        Topic("GPU segments", "reduction/gpu/segments", "a copy"),
        Topic("CPU charge spreading", "reduction/cpu1/spreading", "a plain loop"),
        Topic("GPU charge spreading", "reduction/gpu/spreading", "float atomics"),
        Topic("GPU scan, sort and selection", "gpu/(exclusiveScan|sortByKey|select)/", "CUB"),
        Topic("CPU sort", "cpu/sortByKey/", "std::sort"),
    ],
    "Steps": [
        Topic("mdprim-lj, a step", "gpu/lj/step", "plain CUDA"),
        Topic("mdprim-lj, the whole run", "gpu/lj/whole run", "fused floats"),
        Topic("half-list forces", "gpu/lj/half list/", "float atomics"),
        Topic("half-list forces", "gpu/lj/half list/", "float4 atomics"),
        Topic("full-list forces", "gpu/lj/full list/", "floats in registers"),
        Topic("forces with energy and virial", "gpu/lj/", "the forces alone"),
        Topic("offloaded step, up to 3e4 atoms", "gpu/step/", "convert, copy, add", 0, 5e4),
        Topic("offloaded step, from 1e5 atoms", "gpu/step/", "convert, copy, add", 5e4),
        Topic("gather, or gather and add", "gpu/resident/", "hand-written kernel"),
        Topic("both, and clearing", "gpu/resident/", "two kernels, memset"),
    ],
    "Every call": [
        Topic("CPU, a few atoms", "few/cpu/", "1 us"),
        Topic("GPU, a few atoms", "few/gpu/", "bare launch + 1 us"),
        Topic("CPU, 300 to 3e6 atoms", "scaling/cpu/", "ten tenths"),
        Topic("GPU, 300 to 3e6 atoms", "scaling/gpu/", "ten tenths"),
    ],
}

CURVES = {
    "Upload, by atoms": [
        Topic("raw copy, kernel", r"gpu/upload to planes/\d+$", "raw copy, kernel"),
        Topic("cast, copy", r"gpu/upload to planes/\d+$", "cast, copy"),
    ],
    "Exact sum of doubles, by values": [
        Topic("CUB", "reduction/gpu/sum/double", "CUB"),
        Topic("CUB reproducible", "reduction/gpu/sum/double", "CUB reproducible"),
    ],
    "Floats beside cuBLAS, by values": [
        Topic(name, rf"gpu/{name}/s/\d+$", "cuBLAS") for name in ("scal", "dot", "nrm2")
    ],
}


def size_of(row):
    return max(map(int, re.findall(r"/(\d+)(?=/|$)", row["work"])), default=0)


def rows_in(topic, rows):
    return [
        row
        for row in rows
        if re.match(topic.work, row["work"])
        and row["peer"] == topic.peer
        and topic.least <= size_of(row) < topic.most
    ]


def goals_met(rows):
    goals = [row for row in rows if row["goal"]]
    return f"{sum(row['ratio'] >= row['goal'] for row in goals)} of {len(goals)}" if goals else ""


def table(topics, rows):
    yield "| Work | Beside | Least | Median | Most | Goal | Met |"
    yield "|---|---|--:|--:|--:|--:|--:|"
    for topic in topics:
        if own := rows_in(topic, rows):
            ratios = [row["ratio"] for row in own]
            spread = " | ".join(f"{pick(ratios):.2f}" for pick in (min, statistics.median, max))
            goals = sorted({round(row["goal"], 2) for row in own if row["goal"]})
            goal = ", ".join(f"{each:g}" for each in goals)
            yield f"| {topic.title} | `{topic.peer}` | {spread} | {goal} | {goals_met(own)} |"


def draw(rows):
    plt.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "mdprim", "font.size": 9})
    figure, panels = plt.subplots(1, len(CURVES), figsize=(9.5, 3), sharey=True, layout="tight")
    for panel, (title, topics) in zip(panels, CURVES.items()):
        for topic in topics:
            points = sorted((size_of(row), row["ratio"]) for row in rows_in(topic, rows))
            panel.plot(*zip(*points), marker="o", markersize=4, label=topic.title)
        panel.axhline(1, color="gray", linewidth=0.8)
        panel.set(title=title, xscale="log", yscale="log")
        panel.set_yticks([0.5, 1, 2, 4, 8, 16], ["0.5", "1", "2", "4", "8", "16"])
        panel.minorticks_off()
        panel.legend(frameon=False, loc="upper left")
    panels[0].set_ylabel("the peer's time over ours")
    figure.savefig(DOCS / "performance.svg", metadata={"Date": None, "Creator": None})


def main(path):
    run = json.loads(Path(path).read_text())
    rows = run["rows"]
    lines = [
        f"Seed {run['seed']} on {run['context']['device']}: {goals_met(rows)} goals are met.",
        "",
        "![](performance.svg)",
    ]
    for section, topics in SECTIONS.items():
        lines += ["", f"### {section}", "", *table(topics, rows)]
    page = DOCS / "performance.md"
    before, rest = page.read_text().split("## Figures\n")
    after = rest[rest.index("\n## ") :]
    page.write_text(before + "## Figures\n\n" + "\n".join(lines) + "\n" + after)
    draw(rows)


if __name__ == "__main__":
    main(*sys.argv[1:])
