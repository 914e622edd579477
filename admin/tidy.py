"""Usage: tidy.py CLANG_TIDY BUILD_FOLDER FILE...

Runs clang-tidy, in parallel, on those of the files that the build compiles. Clang does not know
nvcc's options, so each command is cut down to its definitions and include paths. admin/lint.sh
calls this.
"""

import json
import os
import re
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path


def clang_options(command):
    compiler, *words = shlex.split(re.sub(r" -isystem[ =]", " -isystem", command))
    options = [word for word in words if word.startswith(("-D", "-I", "-isystem", "-m", "-fopenmp"))]
    if Path(compiler).name == "nvcc":
        toolkit = Path(compiler).resolve().parents[1]
        options += ["-xcuda", "--cuda-host-only", "-nocudalib", f"--cuda-path={toolkit}"]
        # Always the toolkit's own CCCL: Clang cannot parse the newer one that peers may use.
        options = [word for word in options if not word.endswith("/cccl")]
        options.append(f"-isystem{toolkit}/include/cccl")
    return [*options, "-std=c++17", "-w"]


def main(clang_tidy, build_folder, *files):
    database = json.loads(Path(build_folder, "compile_commands.json").read_text())
    commands = {Path(entry["file"]).resolve(): entry["command"] for entry in database}
    sources = [path for name in files if (path := Path(name).resolve()) in commands]
    # This clang-tidy comes without omp.h.
    gcc_headers = subprocess.check_output(["g++", "-print-file-name=include"], text=True).strip()

    def check(source):
        options = [*clang_options(commands[source]), "-idirafter", gcc_headers]
        result = subprocess.run(
            [clang_tidy, "--quiet", source, "--", *options], capture_output=True, text=True
        )
        if result.returncode != 0:
            print(result.stdout or result.stderr, end="", flush=True)
        return result.returncode != 0

    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        failures = sum(pool.map(check, sources))
    print(f"clang-tidy: {failures} of {len(sources)} sources have findings")
    return failures > 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
