"""The syntax tree: reading it, printing it and editing it.

The C library never frees or reuses a node while its module lives, and a Node keeps the module
alive. So no Node goes stale: one that was removed merely has no parent.
"""
from __future__ import annotations

import ctypes
from collections.abc import Callable, Iterator
from ctypes import byref
from typing import Any, TypeVar

from ._c import structs
from ._c.library import Handle, choose, core, decode, encode, free, names_of
from ._c.structs import Id
from ._findings import require

KINDS = names_of(core.node_kind_name)
FIELDS = names_of(core.field_name)
KIND_NAMES = ["", *KINDS]
FIELD_NAMES = [None, *FIELDS]
CANONICAL, EXACT = 0, 1

SomeNode = TypeVar("SomeNode", bound="Node")


class Tree(Handle):
    """A ptx_module, and what findings call it."""

    def __init__(self, path: str) -> None:
        super().__init__(core.module_free)
        self.path = path

    def call(self, function: Callable[..., Any], *arguments: object) -> Any:
        with self.lock:
            return function(self._as_parameter_, *arguments)

    def edit(self, function: Callable[..., int], *arguments: object) -> None:
        with self.lock:
            require(self.call(function, *arguments), core.edit_errors(self), self.path)

    def node(self, id: Id) -> Node:
        kind = KIND_NAMES[self.call(core.node_kind_of, id)]
        return CLASSES.get(kind, Node)._of(self, id)

    def optional_node(self, id: Id) -> Node | None:
        return self.node(id) if id.id else None

    def id_of(self, node: Node) -> Id:
        """An id would mean some other node in another module."""
        if not isinstance(node, Node):
            raise TypeError(f"expected a Node, not {type(node).__name__}")
        if node._tree is not self:
            raise ValueError("the node belongs to another module; use Module.clone()")
        return node._id

    def print(self, id: Id, style: int, strip_comments: bool = False) -> bytes:
        options = structs.PrintOptions(style=style, strip_comments=bool(strip_comments))
        text, length = ctypes.c_void_p(), ctypes.c_size_t()
        try:
            require(self.call(core.print_string, id, byref(options), byref(text), byref(length)))
            return bytes((ctypes.c_char * length.value).from_address(text.value or 0))
        finally:
            free(text)


class Node:
    """A part of a module. Two Nodes are equal if they are the same part."""

    __slots__ = ("_tree", "_id")
    _tree: Tree
    _id: Id

    def __init__(self) -> None:
        raise TypeError("nodes come from a Module")

    @classmethod
    def _of(cls: type[SomeNode], tree: Tree, id: Id) -> SomeNode:
        node = object.__new__(cls)
        node._tree, node._id = tree, id
        return node

    def _ask(self, function: Callable[..., Any], *arguments: object) -> Any:
        return self._tree.call(function, self._id, *arguments)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Node) and self._tree is other._tree and self._id.id == other._id.id

    def __hash__(self) -> int:
        return hash((self._tree, self._id.id))

    def __repr__(self) -> str:
        return f"<{self.kind} {self.name!r} at {self._tree.path}:{self.line}>"

    def __reduce__(self) -> tuple[Any, ...]:
        raise TypeError("a node cannot be copied or pickled; use Module.clone()")

    def __str__(self) -> str:
        """The exact text: what was not edited is as it was parsed."""
        return decode(bytes(self))

    def __bytes__(self) -> bytes:
        return self._tree.print(self._id, EXACT)

    def format(self, *, strip_comments: bool = False) -> str:
        """The text in the style of ptxfmt."""
        return decode(self._tree.print(self._id, CANONICAL, strip_comments))

    # Reading

    @property
    def kind(self) -> str:
        """Such as "instruction" or "label". <ptx/tree.h> lists the kinds and their fields."""
        return KIND_NAMES[int(self._ask(core.node_kind_of))]

    @property
    def field(self) -> str | None:
        """The field of its parent that it fills, such as "operand"."""
        return FIELD_NAMES[int(self._ask(core.node_field))]

    @property
    def text(self) -> str:
        """Its own text: a name, an opcode with its modifiers, a literal or an operator."""
        return decode(self._ask(core.node_text))

    @text.setter
    def text(self, text: str) -> None:
        self._tree.edit(core.set_text, self._id, encode(text))

    @property
    def name(self) -> str:
        """The text of its field "name" if it has one, or else its own."""
        return decode(self._ask(core.node_name))

    @property
    def integer(self) -> int | None:
        """The value of an integer literal, modulo 2**64."""
        return int(self._ask(core.node_integer)) if self.kind == "integer" else None

    @property
    def line(self) -> int:
        """Where it starts in the parsed text, or 0 if it was added later."""
        return int(self._position().line)

    @property
    def column(self) -> int:
        return int(self._position().column)

    def _position(self) -> Any:
        span = self._ask(core.node_span)
        return self._tree.call(core.module_position, span.start) if span.end else structs.Position()

    @property
    def parent(self) -> Node | None:
        return self._tree.optional_node(self._ask(core.node_parent))

    def child(self, field: str) -> Node | None:
        """The first child in a field."""
        return self._tree.optional_node(self._ask(core.node_child, choose("field", field, FIELDS)))

    def children(self, field: str | None = None) -> list[Node]:
        """All children, or those in a field."""
        tree, nodes = self._tree, []
        with tree.lock:
            if field is None:
                id, step = self._ask(core.node_first_child), core.node_next_sibling
            else:
                id = self._ask(core.node_child, choose("field", field, FIELDS))
                step = core.node_next
            while id.id:
                nodes.append(tree.node(id))
                id = tree.call(step, id)
        return nodes

    def __iter__(self) -> Iterator[Node]:
        return iter(self.children())

    def walk(self, kind: str | None = None) -> Iterator[Node]:
        """This node and all below it, or those of a kind, parents first.

        These are the nodes of the moment of the call, so the loop may edit the tree.
        """
        wanted = None if kind is None else choose("kind", kind, KINDS)
        # Instructions do not nest, and their operands are most of the tree.
        leaf = wanted if kind == "instruction" else None
        tree, id, ids = self._tree, self._id, []
        with tree.lock:
            module = tree._as_parameter_
            while id.id:
                found = core.node_kind_of(module, id)
                if wanted in (None, found):
                    ids.append(id)
                id = (core.walk_skip if found == leaf else core.walk_next)(module, self._id, id)
        return map(tree.node, ids)

    # Editing. New content is PTX text, or a node of this module, which moves. Each method does all
    # of its work or none, and returns the first new node.

    def insert_before(self, content: str | Node) -> Node:
        return self._insert(content, core.place_before)

    def insert_after(self, content: str | Node) -> Node:
        return self._insert(content, core.place_after)

    def append(self, content: str | Node, field: str = "statement") -> Node:
        """Adds to the end of a field. A function's statements are those of its body."""
        return self._insert(content, core.place_last, choose("field", field, FIELDS))

    def _insert(self, content: str | Node, find_place: Callable[..., Any], *field: int) -> Node:
        with self._tree.lock:
            return self._put(self._ask(find_place, *field), content, core.insert_text, core.insert)

    def replace(self, content: str | Node) -> Node:
        return self._put(self._id, content, core.replace_text, core.replace)

    def _put(self, where: object, content: str | Node, put_text: Callable[..., int],
             put_node: Callable[..., int]) -> Node:
        if isinstance(content, Node):
            self._tree.edit(put_node, where, self._tree.id_of(content))
            return content
        first = Id()
        self._tree.edit(put_text, where, encode(content), byref(first))
        return self._tree.node(first)

    def remove(self) -> None:
        """Takes it out of its parent. It can still be read, and inserted again."""
        self._tree.edit(core.remove, self._id)

    def rename(self, name: str) -> None:
        """Renames the symbol that it declares or names, in every declaration and use."""
        self._tree.edit(core.rename, self._id, encode(name))


class Instruction(Node):
    __slots__ = ()

    @property
    def opcode(self) -> str:
        """The "ld" of `ld.global.f32`."""
        return self.text.partition(".")[0]

    @property
    def modifiers(self) -> list[str]:
        """The [".global", ".f32"] of `ld.global.f32`."""
        return ["." + word for word in self.text.split(".")[1:]]

    @property
    def operands(self) -> list[Node]:
        return self.children("operand")

    @property
    def guard(self) -> Node | None:
        """What follows the `@`."""
        return self.child("guard")


class Function(Node):
    """A kernel or a function."""

    __slots__ = ()

    @property
    def is_kernel(self) -> bool:
        return any(one.text == ".entry" for one in self.children("qualifier"))

    @property
    def parameters(self) -> list[Node]:
        """The variable of each parameter."""
        parameters = self.child("parameters")
        return list(parameters.walk("variable")) if parameters else []

    @property
    def body(self) -> Node | None:
        """None for a declaration."""
        return self.child("body")

    @property
    def instructions(self) -> list[Instruction]:
        """In the order of the text, with those of nested blocks."""
        return [one for one in self.walk("instruction") if isinstance(one, Instruction)]


CLASSES: dict[str, type[Node]] = {"instruction": Instruction, "function": Function}
