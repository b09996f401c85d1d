"""Generating PTX, with one call for each line."""
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from ._c.library import Handle, core, decode, encode, unsigned
from ._c.signatures import FORMAT
from ._findings import Error, require
from ._module import Module, tree_of
from ._tree import FIELDS, Node


class Builder:
    """Adds statements to a module, at a place that starts as its end.

    Text is taken as it is: a `%` needs no escape. Once the library has refused something, the
    builder refuses all else; what it built until then stays.
    """

    def __init__(self, module: Module | None = None) -> None:
        self._module = Module() if module is None else module
        self._tree = tree_of(self._module)
        self._handle = Handle(core.builder_free, self._tree)
        require(self._tree.call(core.builder_new, self._handle.out))

    def __reduce__(self) -> tuple[Any, ...]:
        raise TypeError("a builder cannot be copied or pickled")

    @property
    def module(self) -> Module:
        return self._module

    def _call(self, function: Callable[..., Any], *arguments: object) -> Any:
        """Calls a function that reports through the builder's status."""
        with self._tree.lock:
            if core.builder_status(self._handle._as_parameter_):
                raise Error("the builder has stopped at an earlier error")
            result = function(*arguments)
            require(core.builder_status(self._handle), core.edit_errors(self._tree),
                    self._tree.path)
        return result

    def _build(self, function: Callable[..., Any], *arguments: object) -> Any:
        return self._call(function, self._handle, *arguments)

    def emit(self, text: str) -> Node | None:
        """Adds statements, and returns the first. A text of only comments has none."""
        return self._tree.optional_node(self._build(core.build, FORMAT, encode(text)))

    @contextmanager
    def block(self, head: str = "") -> Iterator[Node]:
        """Adds `head { }`, and builds inside it: a function, a section or a nested block."""
        yield self._tree.node(self._build(core.build_open, FORMAT, encode(head) + b" {"))
        self._build(core.build_close)

    def parameter(self, text: str) -> str:
        """Adds a parameter, such as ".param .u64 out", to the function. Returns its name."""
        return decode(self._build(core.build_parameter, FORMAT, encode(text)))

    def register(self, type: str) -> str:
        """Declares a new register of a type such as ".f32". Returns its name."""
        return decode(self._build(core.build_register, encode(type)))

    def name(self, stem: str) -> str:
        """A name for a label or a variable that the module has never held."""
        return decode(self._build(core.build_name, encode(stem)))

    def f32(self, value: float) -> str:
        """The exact literal, such as "0f3F800000"."""
        return decode(self._build(core.build_f32, float(value)))

    def f64(self, value: float) -> str:
        return decode(self._build(core.build_f64, float(value)))

    def loc(self, path: str, line: int, column: int = 0) -> Node:
        """Adds a `.loc`, and its `.file` if the module has none."""
        return self._tree.node(self._build(core.build_loc, encode(path), unsigned(line, 32),
                                           unsigned(column, 32)))

    def move_before(self, statement: Node) -> None:
        self._move(core.place_before, statement)

    def move_after(self, statement: Node) -> None:
        self._move(core.place_after, statement)

    def move_to_end(self, parent: Node) -> None:
        """Goes on after the last statement of a module, a function, a block or a section."""
        self._move(core.place_last, parent, FIELDS["statement"])

    def _move(self, find_place: Callable[..., Any], node: Node, *field: int) -> None:
        self._build(core.builder_set_place,
                    self._tree.call(find_place, self._tree.id_of(node), *field))
