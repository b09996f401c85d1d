"""Parse, edit, build, check and run PTX, with no GPU and no CUDA toolkit.

    module = libptx.parse(text)
    for finding in module.lint():
        print(finding)
    module.launch("saxpy", grid, block, 2.0, x, y, len(x))
"""
from ._analysis import Counters, Images
from ._builder import Builder
from ._c.library import core as _core
from ._debug import DebugFunction, DebugInfo, DebugType, DebugVariable
from ._findings import Error, Fault, Finding, ParseError
from ._module import Module, link, parse, parse_file
from ._program import Frame, LaunchFinding, Program
from ._tree import Function, Instruction, Node

__all__ = [
    "Builder", "Counters", "DebugFunction", "DebugInfo", "DebugType", "DebugVariable", "Error",
    "Fault", "Finding", "Frame", "Function", "Images", "Instruction", "LaunchFinding", "Module",
    "Node", "ParseError", "Program", "link", "parse", "parse_file",
]
__version__: str = _core.library_version().decode()

# Tracebacks, help() and pickles then use the public names.
for _name in __all__:
    globals()[_name].__module__ = __name__
