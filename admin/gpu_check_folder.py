"""Usage: gpu_check_folder.py [--carry] FOLDER BUILD PTX_PROGRAM

Writes a folder in which CTest runs each test of BUILD that uses a GPU; see gpu-check.sh. A GoogleTest
program's GPU tests become one test, since each process takes a second to start on a GPU, and more
for each of compute-sanitizer's tools. With --carry the folder has stripped copies of all that they
need, and otherwise links.
"""

import json
import math
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

# What any machine that can run the tests has.
MACHINES_PROGRAMS = re.compile(r"cmake|mpiexec|mpirun|python3?[.0-9]*|bash|env")
MACHINES_LIBRARIES = re.compile(r"lib(cu(?!rl)|nv)")


class Folder:
    def __init__(self, path, carries):
        self.path, self.carries, self.tests = path, carries, []
        shutil.rmtree(path, ignore_errors=True)
        (path / "libraries").mkdir(parents=True)

    def take(self, file):
        """Brings a file in, and returns its path from the folder."""
        name = Path("files", *Path(file).parts[1:])
        copy = self.path / name
        if not copy.exists():
            copy.parent.mkdir(parents=True, exist_ok=True)
            if not self.carries:
                copy.symlink_to(file)
            elif is_binary(file):
                subprocess.run(["strip", "-o", copy, file], check=True)
                self.take_libraries(file)
            else:
                shutil.copy(file, copy)
        return f"./{name}"

    def take_libraries(self, binary):
        needed = subprocess.run(["ldd", binary], capture_output=True, text=True).stdout
        for name, file in re.findall(r"(\S+) => (/\S+)", needed):
            if not MACHINES_LIBRARIES.match(name) and not (self.path / "libraries" / name).exists():
                shutil.copy(file, self.path / "libraries" / name)

    def relocated(self, argument):
        option, path = split_path(argument)
        if not path or not os.path.isfile(path):
            return argument
        name = os.path.basename(path)
        return option + (name if MACHINES_PROGRAMS.fullmatch(name) else self.take(path))

    def add(self, name, stage, command, **properties):
        properties["LABELS"] = stage
        settings = " ".join(f"{key} {quoted(value)}" for key, value in properties.items())
        arguments = " ".join(quoted(self.relocated(argument)) for argument in command)
        self.tests.append(f"add_test({quoted(name)} {arguments})\n"
                          f"set_tests_properties({quoted(name)} PROPERTIES {settings})\n")

    def add_sanitized(self, tool, name, stage, command):
        # Some tests provoke CUDA errors, or end a child process with one. The sanitizer reports
        # success for a program that could not start, so both verdicts must be there.
        sanitizer = ["compute-sanitizer", "--tool", tool, "--report-api-errors", "no",
                     "--require-cuda-init", "no", "--target-processes", "application-only"]
        self.add(f"{tool}.{name}", stage, sanitizer + command,
                 PASS_REGULAR_EXPRESSION=r"PASSED  .*SUMMARY: (0 errors|[^(]*\(0 errors)",
                 FAIL_REGULAR_EXPRESSION="  FAILED  |terminate successfully")


def split_path(argument):
    """Splits -DNAME=/path, or /path, before the path."""
    option, slash, rest = argument.partition("/")
    return (option, slash + rest) if option == "" or option.endswith("=") else (argument, "")


def is_binary(file):
    with open(file, "rb") as stream:
        return stream.read(4) == b"\x7fELF"


def quoted(value):
    return f"[==[{';'.join(value) if isinstance(value, list) else value}]==]"


def add_program(folder, program, tests):
    """Tests named Large are for sizes, not for code, and would take the sanitizer hours."""
    name = os.path.basename(program).removeprefix("mdprim-test-")
    small = [test for test in tests if "Large" not in test]
    large = [test for test in tests if "Large" in test]

    def command(names):
        return [program, "--gtest_filter=" + ":".join(names)]

    if large:
        folder.add(f"{name}.Large", "large", command(large))
    if small:
        folder.add(name, "plain", command(small), COST=len(small))
        for tool in ("memcheck", "initcheck", "synccheck"):
            folder.add_sanitized(tool, name, "sanitizer", command(small))
    # Racecheck is several times slower than those, so each program is spread over processes.
    parts = math.ceil(len(small) / 8)
    for part in range(parts):
        folder.add_sanitized("racecheck", f"{name}.{part}", "racecheck", command(small[part::parts]))


def main():
    carries = sys.argv[1] == "--carry"
    path, build, ptx_program = (Path(argument).absolute() for argument in sys.argv[1 + carries:])
    folder = Folder(path, carries)
    listing = subprocess.check_output(["ctest", "--test-dir", build, "--show-only=json-v1"])
    programs = {}
    for test in json.loads(listing)["tests"]:
        name, command = test["name"], test.get("command")
        if not command:
            sys.exit(f"{name} is not built")
        built = [file for _, file in map(split_path, command)
                 if build in Path(file).parents and os.path.isfile(file) and is_binary(file)]
        filters = [argument for argument in command if argument.startswith("--gtest_filter=")]
        if filters and command[0] in built:
            if re.search("Gpu|GPU", name) and "/Cpu" not in name:
                programs.setdefault(command[0], []).append(filters[0].partition("=")[2])
        elif built and "/Cpu" not in name:
            properties = {entry["name"]: entry["value"] for entry in test["properties"]}
            del properties["WORKING_DIRECTORY"]
            folder.add(name, "plain", command, **properties)
    for program, tests in programs.items():
        add_program(folder, program, tests)
    folder.add("ptx", "plain", [str(ptx_program), "--gtest_filter=*Gpu*-*Large*"], COST=1000,
               ENVIRONMENT="CUDA_FORCE_PTX_JIT=1")
    (path / "CTestTestfile.cmake").write_text("".join(folder.tests))


if __name__ == "__main__":
    main()
