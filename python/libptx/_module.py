"""A module, and the ways to get one."""
from __future__ import annotations

import ctypes
import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from ctypes import byref
from pathlib import Path
from typing import Any

from . import _analysis
from ._analysis import Counters, Images, Level
from ._c import structs
from ._c.library import Handle, core, decode, encode, encode_optional
from ._findings import Finding, ParseError, Status, failure, read_findings, require
from ._program import Program, Size
from ._tree import Function, Node, Tree

DEFAULT_PATH = "module.ptx"


class Module(Node):
    """One PTX file, and the root of its tree. `Module()` is an empty one, for a Builder to fill.

    Threads may share a module: their calls take turns.
    """

    __slots__ = ()

    def __new__(cls, *, path: str = DEFAULT_PATH) -> Module:
        return cls._rooted(_parse_tree(b"", path))

    def __init__(self, *, path: str = DEFAULT_PATH) -> None:
        pass

    @classmethod
    def _rooted(cls, tree: Tree) -> Module:
        return cls._of(tree, core.module_root(tree))

    def __repr__(self) -> str:
        return f"<module {self.path!r}>"

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy or a pickle is the present text, parsed again."""
        return _restore, (bytes(self), self.path)

    @property
    def path(self) -> str:
        """What findings call it."""
        return self._tree.path

    @property
    def syntax_errors(self) -> list[Finding]:
        """Empty unless it was parsed with `tolerant=True`."""
        return read_findings(self._tree.call(core.module_syntax_errors), self.path)

    @property
    def functions(self) -> Mapping[str, Function]:
        """Kernels and functions by name. A definition stands for its declarations."""
        functions: dict[str, Function] = {}
        for node in self.children():
            if isinstance(node, Function) and (node.body or node.name not in functions):
                functions[node.name] = node
        return functions

    # Editing

    def clone(self, node: Node) -> Node:
        """A copy, in this module and with no parent yet, of a node of any module."""
        if not isinstance(node, Node):
            raise TypeError(f"expected a Node, not {type(node).__name__}")
        copy = structs.Id()
        with _locked([self._tree, node._tree]):
            self._tree.edit(core.clone, node._tree, node._id, byref(copy))
        return self._tree.node(copy)

    def retarget(self, *, version: str | None = None, target: str | None = None) -> None:
        """Sets `.version`, as in "8.5", and the architecture of `.target`, as in "sm_90a"."""
        self._tree.edit(core.retarget, encode_optional(version), encode_optional(target))

    def strip_debug(self) -> None:
        self._tree.edit(core.strip_debug)

    def keep_only(self, function: str) -> None:
        """Removes all that this kernel or function does not need."""
        self._tree.edit(core.keep_only, encode(function))

    # Analysing

    def check(self, *, arch: str | None = None, target: str | None = None,
              version: str | None = None, optix: bool = False) -> list[Finding]:
        """The verdict of ptxas: the module is valid if no finding is an error.

        `arch` also asks whether it assembles for that device. `target` and `version` stand in for
        its own. `optix` allows calls of the functions that OptiX supplies.
        """
        return _analysis.check(self._tree, _analysis.check_options(arch, target, version, optix))

    def lint(self, rules: Mapping[str, Level] | None = None, *, arch: str | None = None,
             target: str | None = None, version: str | None = None,
             optix: bool = False) -> list[Finding]:
        """What check() finds, and the findings of the lint rules.

        `rules` changes the levels of rules, groups or "all", in its order.
        """
        options = _analysis.check_options(arch, target, version, optix)
        return _analysis.lint(self._tree, options, rules or {})

    def counters(self) -> dict[str, Counters]:
        """The counters of `ptx-inspect stats`, for each function that has a body."""
        with self._tree.lock:
            return _analysis.count(self._tree, self.functions.values())

    def images(self, *, sm: int = 0, code_base: int = 0, data_base: int = 0) -> Images:
        """What `ptx-elf build` writes. 0 leaves an option at its default."""
        return _analysis.make_images(self._tree, sm, code_base, data_base)

    # Running

    def load(self, *, arch: str | None = None, checks: Iterable[str] | None = None, jobs: int = 0,
             seed: int = 0, work_limit: int = 0, host_signals: bool = False) -> Program:
        """Puts the module, as it is now, on a simulated device. The options are ptx-run's.

        With `host_signals`, a kernel may wait for another thread of Python to write to a buffer.
        Otherwise such a wait is a deadlock.
        """
        return Program(bytes(self), self.path, arch=arch, checks=checks, jobs=jobs, seed=seed,
                       work_limit=work_limit, host_signals=host_signals)

    def launch(self, kernel: str, grid: Size, block: Size, *arguments: object, shared: int = 0,
               cluster: Size | None = None, cooperative: bool = False) -> None:
        """Program.launch() on a new device, with every check on."""
        self.load().launch(kernel, grid, block, *arguments, shared=shared, cluster=cluster,
                           cooperative=cooperative)

    def profile(self, kernel: str, grid: Size, block: Size, *arguments: object, shared: int = 0,
                cluster: Size | None = None, cooperative: bool = False) -> dict[str, int]:
        """Program.profile() on a new device, with every check on."""
        return self.load().profile(kernel, grid, block, *arguments, shared=shared, cluster=cluster,
                                   cooperative=cooperative)


def parse(text: str | bytes, *, path: str = DEFAULT_PATH, tolerant: bool = False) -> Module:
    """Raises ParseError, which is a SyntaxError. With `tolerant`, errors become nodes instead."""
    if isinstance(text, str):
        data = str.encode(text, "utf-8", "surrogateescape")
    elif isinstance(text, (bytes, bytearray, memoryview)):
        data = memoryview(text).tobytes()
    else:
        raise TypeError(f"expected PTX as str or bytes, not {type(text).__name__}")
    module = Module._rooted(_parse_tree(data, path))
    if not tolerant and (errors := module.syntax_errors):
        raise _with_line(failure(Status.SYNTAX, errors), data)
    return module


def parse_file(path: str | os.PathLike[str], *, tolerant: bool = False) -> Module:
    return parse(Path(path).read_bytes(), path=os.fspath(path), tolerant=tolerant)


def link(modules: Iterable[Module], *, only: Iterable[str] = (),
         path: str = DEFAULT_PATH) -> Module:
    """One new module from several, as ptx-link makes it.

    `only` names the kernels or functions to keep, with what they need.
    """
    trees = [tree_of(module) for module in modules]
    if not trees:
        raise ValueError("there is no module to link")
    inputs = (structs.LinkInput * len(trees))(
        *(structs.LinkInput(tree._as_parameter_, encode(tree.path)) for tree in trees))
    names = [encode(name) for name in ([only] if isinstance(only, str) else only)]
    options = structs.LinkOptions(only=(ctypes.c_char_p * len(names))(*names),
                                  only_count=len(names))
    linked, errors = Tree(decode(encode(path))), Handle(core.diagnostics_free)
    with _locked(trees):
        status = core.link(inputs, len(inputs), byref(options), linked.out, errors.out)
    require(status, errors, path)
    return Module._rooted(linked)


def tree_of(module: Module) -> Tree:
    if not isinstance(module, Module):
        raise TypeError(f"expected a Module, not {type(module).__name__}")
    return module._tree


def _parse_tree(data: bytes, path: str) -> Tree:
    tree = Tree(decode(encode(path)))
    require(core.parse(data, len(data), None, tree.out))
    return tree


def _restore(data: bytes, path: str) -> Module:
    return parse(data, path=path, tolerant=True)


def _with_line(error: Exception, data: bytes) -> Exception:
    """Lets a traceback show the line. Python's columns count characters."""
    if isinstance(error, ParseError) and error.lineno and error.offset:
        line = data.split(b"\n", error.lineno)[:error.lineno][-1]
        error.text = line.decode(errors="replace")
        error.offset = len(line[:error.offset - 1].decode(errors="replace")) + 1
    return error


@contextmanager
def _locked(trees: Iterable[Tree]) -> Iterator[None]:
    """All threads take locks in one order, so that none waits for another in a circle."""
    with ExitStack() as locks:
        for tree in sorted(trees, key=id):
            locks.enter_context(tree.lock)
        yield
