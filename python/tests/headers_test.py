"""What the package assumes of C agrees with the headers. The compiler is the judge."""
import ctypes
import os
import re
import subprocess

from conftest import ROOT
from libptx import _analysis, _debug, _findings, _program, _tree
from libptx._c import library, signatures, structs

PRELUDE = "".join(f"#include <ptx/{name}.h>\n" for name in ["ptx", "elf", "run"])
# What __builtin_classify_type() gives. It promotes booleans and enumerations to integers.
INTEGER, POINTER, REAL, STRUCT = 1, 5, 8, 12


def assert_in_c(conditions):
    assert conditions
    source = PRELUDE + "".join(f'_Static_assert({one}, "{one}");\n' for one in conditions)
    result = subprocess.run([*os.environ.get("CC", "cc").split(), "-fsyntax-only", "-w",
                             f"-I{ROOT}/include", "-xc", "-"],
                            input=source, text=True, capture_output=True)
    assert result.returncode == 0, result.stderr


def same_type(expression, python_type):
    if issubclass(python_type, ctypes.Structure):
        kind = STRUCT
    else:
        code = getattr(python_type, "_type_", "P")
        kind = POINTER if code in ("P", "z") or isinstance(code, type) else INTEGER
        kind = REAL if code in ("f", "d") else kind
    return (f"sizeof({expression}) == {ctypes.sizeof(python_type)} && "
            f"__builtin_classify_type(+0 ? {expression} : {expression}) == {kind}")


def test_structs_have_the_layout_of_the_headers():
    conditions = []
    for struct in filter(lambda one: hasattr(one, "c_name"), vars(structs).values()):
        relation = ">=" if hasattr(struct, "may_grow") else "=="
        conditions.append(f"sizeof({struct.c_name}) {relation} {ctypes.sizeof(struct)}")
        for name, field_type in struct._fields_:
            conditions += [f"offsetof({struct.c_name}, {name}) == {getattr(struct, name).offset}",
                           same_type(f"(({struct.c_name} *)0)->{name}", field_type)]
    assert_in_c(conditions)


def test_signatures_are_those_of_the_headers():
    headers = " ".join(path.read_text() for path in ROOT.glob("include/ptx/*.h"))
    declared = {name: (result, parameters) for result, name, parameters in
                re.findall(r"PTX_API ([\w\s*]+?)\bptx_(\w+)\(([^)]*)\)", " ".join(headers.split()))}
    conditions = []
    for name, types in {**signatures.CORE, **signatures.ELF, **signatures.RUN}.items():
        result, parameters = declared[name]
        c_types = [result, *(re.sub(r"\w+$", "", one) for one in
                             parameters.replace("...", "char *text").split(",") if one != "void")]
        assert len(c_types) == len(types), name
        assert (result.strip() == "void") == (types[0] is None), name
        conditions += [f"/* {name} */ " + same_type(f"*({c_type} *)0", python_type)
                       for c_type, python_type in zip(c_types, types) if python_type]
    assert_in_c(conditions)
    assert signatures.LONG_CALLS <= {*signatures.CORE, *signatures.ELF, *signatures.RUN}


def test_constants_are_those_of_the_headers():
    irregular = {"PTX_DEBUG_C++": "PTX_DEBUG_C_PLUS_PLUS", "PTX_SPACE_GENERIC": "PTX_SPACE_NONE",
                 "PTX_ERROR_OK": "PTX_OK"}
    tables = [
        ("RULE_", _analysis.LEVELS), ("RUN_", _program.CHECKS), ("SPACE_", _debug.SPACES),
        ("DEBUG_", {**_debug.LANGUAGES, **_debug.ENCODINGS, **_debug.QUALIFIERS}),
        ("ERROR_", {one.name: one.value for one in _findings.Status}),
        ("", {name: value for value, name in _findings.SEVERITIES.items()}),
        ("PRINT_", {"canonical": _tree.CANONICAL, "exact": _tree.EXACT}),
        ("RUN_", {"max_jobs": _program.MAX_JOBS}),
    ]
    values = {f"PTX_{prefix}{name.upper().replace('-', '_')}": value
              for prefix, table in tables for name, value in table.items()}
    assert_in_c([f"{irregular.get(name, name)} == {value}" for name, value in values.items()])
    assert f"ABI_VERSION := {library.ABI_VERSION}\n" in (ROOT / "Makefile").read_text()
