"""Debug information for a compiler: <ptx/debug.h>, which says more about each call."""
from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field
from typing import Any, Literal

from ._builder import Builder
from ._c.library import choose, core, encode, encode_optional, in_range, unsigned
from ._c.signatures import FORMAT
from ._c.structs import Id
from ._findings import Error

Language = Literal["c++", "c", "fortran", "opencl", "rust"]
Encoding = Literal["boolean", "complex", "float", "signed", "signed_char", "unsigned",
                   "unsigned_char"]
Qualifier = Literal["const", "volatile", "restrict"]
Space = Literal["generic", "const", "global", "local", "param", "shared"]

LANGUAGES = {"c++": 0x04, "c": 0x0c, "fortran": 0x0e, "opencl": 0x15, "rust": 0x1c}
ENCODINGS = {"boolean": 2, "complex": 3, "float": 4, "signed": 5, "signed_char": 6, "unsigned": 7,
             "unsigned_char": 8}
QUALIFIERS = {"const": 1, "volatile": 2, "restrict": 3}
SPACES = {"generic": 0, "const": 3, "global": 4, "local": 5, "param": 6, "shared": 7}


@dataclass(frozen=True, eq=False)
class _Entity:
    _owner: DebugInfo = field(repr=False)
    _id: Id = field(repr=False)


class DebugType(_Entity):
    """A type of the source. None stands for `void`."""


class DebugFunction(_Entity):
    """A function of the source."""


class DebugVariable(_Entity):
    """A variable or a parameter of the source."""


class DebugInfo:
    """Describes the source of what a builder builds, so that cuda-gdb can show it.

    Make it after the module's header, for the source file `path`. The end of a `with` statement
    calls finish(). What is declared gets the position of the latest at(), and lies in the
    innermost open scope. Sizes and offsets are in bytes.
    """

    def __init__(self, builder: Builder, path: str, *, producer: str = "libptx",
                 language: Language = "c++", directory: str | None = None) -> None:
        if not isinstance(builder, Builder):
            raise TypeError(f"expected a Builder, not {type(builder).__name__}")
        self._builder = builder
        self._owner = builder._handle
        self._emitter: int | None = builder._build(core.debug_new)
        self.unit(path, producer=producer, language=language, directory=directory)

    def __reduce__(self) -> tuple[Any, ...]:
        raise TypeError("debug information cannot be copied or pickled")

    def __enter__(self) -> DebugInfo:
        return self

    def __exit__(self, exception_type: object, *_: object) -> None:
        if exception_type is None:
            self.finish()

    def _call(self, function: Callable[..., Any], *arguments: object) -> Any:
        with self._owner.lock:
            if self._emitter is None:
                raise Error("the debug information is finished")
            return self._builder._call(function, self._emitter, *arguments)

    def _id(self, entity: _Entity | None, kind: type[_Entity] = DebugType) -> Id:
        if entity is None and kind is DebugType:
            return Id()
        if not isinstance(entity, kind):
            raise TypeError(f"expected a {kind.__name__}, not {type(entity).__name__}")
        if entity._owner is not self:
            raise ValueError(f"the {kind.__name__} belongs to another DebugInfo")
        return entity._id

    def _type(self, function: Callable[..., Any], *arguments: object) -> DebugType:
        return DebugType(self, self._call(function, *arguments))

    def finish(self) -> None:
        """Writes the DWARF into the module. No call may follow."""
        with self._owner.lock:
            self._call(core.debug_finish)
            self._emitter = None

    def unit(self, path: str, *, producer: str = "libptx", language: Language = "c++",
             directory: str | None = None) -> None:
        """Starts another compile unit. Relative paths count from `directory`."""
        self._call(core.debug_unit, encode(path), encode_optional(directory), encode(producer),
                   choose("language", language, LANGUAGES))

    def at(self, line: int, column: int = 0, *, path: str | None = None) -> None:
        """Sets the position in the source and, in a function, adds a `.loc`."""
        self._call(core.debug_at, encode_optional(path), unsigned(line, 32), unsigned(column, 32))

    # Types

    def base_type(self, name: str, encoding: Encoding, size: int) -> DebugType:
        return self._type(core.debug_base_type, encode(name),
                          choose("encoding", encoding, ENCODINGS), unsigned(size))

    def pointer(self, target: DebugType | None, space: Space = "generic",
                size: int = 0) -> DebugType:
        """A `size` of 0 is the module's `.address_size`."""
        return self._type(core.debug_pointer_type, self._id(target), choose("space", space, SPACES),
                          unsigned(size))

    def reference(self, target: DebugType, space: Space = "generic", size: int = 0) -> DebugType:
        return self._type(core.debug_reference_type, self._id(target),
                          choose("space", space, SPACES), unsigned(size))

    def array(self, element: DebugType, count: int = 0) -> DebugType:
        """A `count` of 0 is unknown."""
        return self._type(core.debug_array_type, self._id(element), unsigned(count))

    def vector(self, element: DebugType, count: int) -> DebugType:
        return self._type(core.debug_vector_type, self._id(element), unsigned(count))

    def struct(self, name: str | None, size: int) -> DebugType:
        """Members are added afterwards, so they can point back to it."""
        return self._type(core.debug_struct_type, encode_optional(name), unsigned(size))

    def union(self, name: str | None, size: int) -> DebugType:
        return self._type(core.debug_union_type, encode_optional(name), unsigned(size))

    def member(self, record: DebugType, name: str | None, type: DebugType, offset: int) -> None:
        self._call(core.debug_add_member, self._id(record), encode_optional(name), self._id(type),
                   unsigned(offset))

    def bit_field(self, record: DebugType, name: str, type: DebugType, first_bit: int,
                  bit_count: int) -> None:
        self._call(core.debug_add_bit_field, self._id(record), encode(name), self._id(type),
                   unsigned(first_bit), unsigned(bit_count))

    def enum(self, name: str | None, base: DebugType, values: Mapping[str, int]) -> DebugType:
        enumerators = [(encode(key), in_range(value, -1 << 63, 1 << 64))
                       for key, value in values.items()]
        enumeration = self._type(core.debug_enum_type, encode_optional(name), self._id(base))
        for key, value in enumerators:
            self._call(core.debug_add_enumerator, enumeration._id, key, value)
        return enumeration

    def typedef(self, name: str, type: DebugType | None) -> DebugType:
        return self._type(core.debug_typedef, encode(name), self._id(type))

    def qualified(self, type: DebugType | None, qualifier: Qualifier) -> DebugType:
        return self._type(core.debug_qualified_type, self._id(type),
                          choose("qualifier", qualifier, QUALIFIERS))

    def function_type(self, result: DebugType | None,
                      parameters: Sequence[DebugType] = ()) -> DebugType:
        ids = [self._id(one) for one in parameters]
        return self._type(core.debug_function_type, self._id(result), (Id * len(ids))(*ids),
                          len(ids))

    # Scopes, for `with` statements

    def declare_function(self, name: str, result: DebugType | None = None) -> DebugFunction:
        """It may get code of its own once, and be inlined any number of times."""
        return DebugFunction(self, self._call(core.debug_declare_function, encode(name),
                                              self._id(result)))

    def function(self, function: DebugFunction) -> AbstractContextManager[None]:
        """All of the PTX function around the builder's place is this one's code."""
        return self._scope(core.debug_open_function, self._id(function, DebugFunction))

    def inlined(self, function: DebugFunction) -> AbstractContextManager[None]:
        """The current position is that of the call."""
        return self._scope(core.debug_open_inlined, self._id(function, DebugFunction))

    def block(self) -> AbstractContextManager[None]:
        return self._scope(core.debug_open_block)

    def namespace(self, name: str | None) -> AbstractContextManager[None]:
        return self._scope(core.debug_open_namespace, encode_optional(name))

    @contextmanager
    def _scope(self, open: Callable[..., None], *arguments: object) -> Iterator[None]:
        self._call(open, *arguments)
        yield
        self._call(core.debug_close)

    # Variables. A place is a PTX operand, such as "%r1", "{%r1, %r2}", "[slot+8]", "42" or "_".

    def variable(self, name: str, type: DebugType, place: str) -> DebugVariable:
        """Outside a function, it is a global one."""
        return DebugVariable(self, self._call(core.debug_add_variable, encode(name),
                                              self._id(type), FORMAT, encode(place)))

    def parameter(self, name: str, type: DebugType, place: str) -> DebugVariable:
        return DebugVariable(self, self._call(core.debug_add_parameter, encode(name),
                                              self._id(type), FORMAT, encode(place)))

    def move(self, variable: DebugVariable, place: str) -> None:
        """From the builder's place on, the variable is somewhere else."""
        self._call(core.debug_move, self._id(variable, DebugVariable), FORMAT, encode(place))
