"""Usage: fail_each.py LIBRARY COMMAND...

Runs the command in the working directory, with each of its allocations failing in turn. Each run
must end as if none had, or say that memory ran out and fail. Either way a file is as it was or as
it should become. The file `input`, if there is one, is standard input.
"""
import itertools
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

NO_MEMORY = re.compile(b"(out of|allocate|not that much) memory")


def read_files():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def run(command, given, **environment):
    """Gives the status, both outputs and the files, and then puts back the `given` files."""
    done = subprocess.run(command, input=given.get(Path("input"), b""), capture_output=True,
                          env=os.environ | environment, timeout=60, check=False)
    files = read_files()
    for path in files.keys() - given.keys():
        path.unlink()
    for path, old in given.items():
        if files.get(path) != old:
            path.write_bytes(old)
    return done.returncode, done.stdout, done.stderr, files


def fault_in(outcome, expected, given):
    status, out, errors, files = outcome
    for path in files.keys() | given.keys():
        if files.get(path) not in (given.get(path), expected[-1].get(path)):
            return f"{path} is spoilt"
    if outcome == expected or (status in (2, expected[0] or 2) and NO_MEMORY.search(errors)):
        return None
    if out.startswith(b"Content-Length") and NO_MEMORY.search(out):
        return None  # a language server has told its editor
    return f"exit {status}, {len(out)} of {len(expected[1])} bytes, {errors[-200:]!r}"


def main(library, *command):
    given = read_files()
    expected = run(command, given)
    if expected[0] not in (0, 1):
        sys.exit(f"it fails with enough memory: {expected[2]!r}")
    faults = []
    with tempfile.TemporaryDirectory() as marks:
        for number in itertools.count(1):
            mark = Path(marks, str(number))
            outcome = run(command, given, LD_PRELOAD=library, FAILING_ALLOCATION=str(number),
                          FAILURE_MARK=str(mark))
            if fault := fault_in(outcome, expected, given):
                faults.append(f"{' '.join(command)}: allocation {number}: {fault}")
            if not mark.exists():
                break
    print(f"{number - 1} allocations")
    sys.exit("no allocation failed" if number == 1 else "\n".join(faults) or 0)


main(*sys.argv[1:])
