"""Usage: house_rules.py SOURCE_FOLDER MODULE...

Fails if a module includes one that is listed after it, if a program includes an internal header, or
if the headers at a module's top are not exactly its public ones.
"""

import re
import sys
from pathlib import Path


def breaches(source, modules):
    for path in sorted(source.rglob("*")):
        parts = path.relative_to(source).parts
        if path.suffix not in (".h", ".cuh", ".cpp", ".cu") or {"tests", "benchmarks"} & set(parts):
            continue
        text = path.read_text()
        included = [name.split("/") for name in re.findall(r'#\s*include "gromacs/(.*)"', text)]
        if parts[0] == "programs":
            yield from (f"{path} includes the internal {name[-1]}" for name in included if len(name) > 2)
        if parts[0] != "gromacs":
            continue
        if parts[1] not in modules:
            yield f"{path} is in no module"
            continue
        allowed = modules[: modules.index(parts[1]) + 1]
        yield from (f"{path} includes from {name[0]}" for name in included if name[0] not in allowed)
        if path.suffix in (".h", ".cuh") and ("\\inlibraryapi" in text) != (len(parts) == 3):
            yield f"{path}: a header is at its module's top if, and only if, it is \\inlibraryapi"


if __name__ == "__main__":
    sys.exit("\n".join(breaches(Path(sys.argv[1]), sys.argv[2:])) or None)
