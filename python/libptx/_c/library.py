"""Loading the libraries, and the values that cross into them."""
import ctypes
import operator
import os
import threading
import weakref
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from . import signatures

# A wheel has the libraries inside the package. For work in a checkout, the variable names them.
FOLDER = Path(os.environ.get("LIBPTX_LIBRARY_DIR") or Path(__file__).parent.parent / "lib")
ABI_VERSION = 0


class Library:
    """Has each function of a table as an attribute. The file is loaded by the first call."""

    def __init__(self, name: str, table: signatures.Signatures) -> None:
        self._path = str(FOLDER.absolute() / f"{name}.so.{ABI_VERSION}")
        self._table = table

    def __getattr__(self, name: str) -> Callable[..., Any]:
        if name.startswith("_") or name not in self._table:
            raise AttributeError(name)
        loader = ctypes.CDLL if name in signatures.LONG_CALLS else ctypes.PyDLL
        function: Any = loader(self._path)["ptx_" + name]
        function.restype, *function.argtypes = self._table[name]
        setattr(self, name, function)
        return function  # type: ignore[no-any-return]


core = Library("libptx", signatures.CORE)
elf = Library("libptx-elf", signatures.ELF)
run = Library("libptx-run", signatures.RUN)

free = ctypes.CDLL(None)["free"]
free.restype, free.argtypes = None, [ctypes.c_void_p]


class Handle:
    """Owns a C object, which a call makes in `out`, and passes to C as its pointer.

    The object is freed with the last reference to its handle, and always before its `parent`.
    Hold `lock` during any call that could meet another thread's.
    """

    def __init__(self, release: Callable[..., None], parent: "Handle | None" = None) -> None:
        self._pointer = ctypes.c_void_p()
        self.out = ctypes.byref(self._pointer)
        self.lock: threading.RLock = parent.lock if parent else threading.RLock()
        # At exit, a daemon thread may still be using the object.
        weakref.finalize(self, self._release, release, self._pointer, parent).atexit = False

    @staticmethod
    def _release(release: Callable[..., None], pointer: ctypes.c_void_p, _parent: object) -> None:
        address, pointer.value = pointer.value, None
        release(address)

    @property
    def is_empty(self) -> bool:
        return not self._pointer

    @property
    def _as_parameter_(self) -> ctypes.c_void_p:
        # The collector frees what a cycle owns before it calls the cycle's __del__ methods.
        if not self._pointer:
            raise ReferenceError("the object has been collected")
        return self._pointer


def encode(text: str) -> bytes:
    """A C string. Lone surrogates give back the bytes that decode() could not read."""
    if not isinstance(text, str):
        raise TypeError(f"expected a str, not {type(text).__name__}")
    data = str.encode(text, "utf-8", "surrogateescape")
    if b"\0" in data:
        raise ValueError("embedded null character")
    return data


def encode_optional(text: str | None) -> bytes | None:
    return None if text is None else encode(text)


def decode(data: bytes) -> str:
    return data.decode("utf-8", "surrogateescape")


def decode_optional(data: bytes | None) -> str | None:
    return None if data is None else decode(data)


def in_range(value: int, low: int, end: int) -> int:
    """ctypes would silently drop the bits that do not fit."""
    number = operator.index(value)
    if not low <= number < end:
        raise OverflowError(f"{number} is not from {low} to {end - 1}")
    return number


def unsigned(value: int, bits: int = 64) -> int:
    return in_range(value, 0, 1 << bits)


def choose(what: str, name: str, values: Mapping[str, int]) -> int:
    """The C value for a name that the caller gave."""
    if name not in values:
        raise ValueError(f"unknown {what} {name!r}; the choices are {', '.join(values)}")
    return values[name]


def names_of(name_at: Callable[[int], bytes | None]) -> dict[str, int]:
    """The values of an enumeration that counts from 1, by name."""
    values: dict[str, int] = {}
    while name := name_at(len(values) + 1):
        values[decode(name)] = len(values) + 1
    return values
