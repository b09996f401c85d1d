"""From Python's values to a kernel's parameters."""
import ctypes
import numbers
import operator
import re
import struct
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from ._c.library import decode, in_range
from ._c.structs import Parameter

POINTER_SIZE = 8
FLOAT_FORMATS = {2: "<e", 4: "<f", 8: "<d"}

# Items that the interpreter follows as pointers, in the syntax of PEP 3118 and of ctypes. A `Z`
# before a float's letter is a complex number.
REFERENCES = re.compile(r"[Oz&X]|Z(?![efdg])")
FIELD_NAME = re.compile(r":[^:]*:")


class BufferInfo(ctypes.Structure):
    """Py_buffer, which is the only way to the address of read-only memory."""
    _fields_ = [("buf", ctypes.c_void_p), ("obj", ctypes.c_void_p), ("len", ctypes.c_ssize_t),
                ("itemsize", ctypes.c_ssize_t), ("readonly", ctypes.c_int), ("ndim", ctypes.c_int),
                ("format_to_internal", ctypes.c_void_p * 5)]


ANY_CONTIGUOUS = 0x98
get_buffer = ctypes.PYFUNCTYPE(ctypes.c_int, ctypes.py_object, ctypes.c_void_p, ctypes.c_int)(
    ("PyObject_GetBuffer", ctypes.pythonapi))
release_buffer = ctypes.PYFUNCTYPE(None, ctypes.c_void_p)(("PyBuffer_Release", ctypes.pythonapi))


@dataclass
class Region:
    """Memory that kernels may use. While its views live, their owners cannot move or free it."""
    start: int
    end: int
    is_read_only: bool
    name: str
    views: list[memoryview]


def region_of(view: memoryview, name: str) -> Region:
    if REFERENCES.search(FIELD_NAME.sub("", view.format)):
        raise TypeError("the buffer holds references to objects, not data")
    if not view.contiguous:
        raise ValueError("the buffer is not contiguous")
    info = BufferInfo()
    get_buffer(view, ctypes.byref(info), ANY_CONTIGUOUS)
    start = info.buf or 0
    release_buffer(ctypes.byref(info))
    return Region(start, start + view.nbytes, view.readonly, name, [view])


def without_overlaps(regions: Iterable[Region]) -> list[Region]:
    """A device maps each byte once, but one array may be both an input and an output."""
    merged: list[Region] = []
    for region in sorted(regions, key=lambda one: one.start):
        if merged and region.start < merged[-1].end:
            last = merged[-1]
            last.end = max(last.end, region.end)
            last.is_read_only &= region.is_read_only
            last.views += region.views
        else:
            merged.append(region)
    return merged


class Arguments:
    """The bytes of each parameter, and the memory that they point to."""

    def __init__(self, kernel: str, parameters: list[Parameter], values: tuple[Any, ...]) -> None:
        names = [decode(one.name) for one in parameters]
        if len(values) != len(parameters):
            raise TypeError(f"{kernel}({', '.join(names)}) takes {len(names)} "
                            f"argument{'s' * (len(names) != 1)}, not {len(values)}")
        self.regions: list[Region] = []
        self.values: list[bytes] = []
        for name, parameter, value in zip(names, parameters, values):
            try:
                self.values.append(self._convert(value, name, decode(parameter.type),
                                                 parameter.size))
            except (TypeError, ValueError, OverflowError) as error:
                error.args = (f"parameter {name!r} of {kernel}: {error}",)
                raise
        self.regions = without_overlaps(self.regions)

    def _convert(self, value: Any, name: str, type: str, size: int) -> bytes:
        is_aggregate = not re.fullmatch(rf"\.[bsuf]{size * 8}", type)
        if isinstance(value, numbers.Real) and not is_aggregate:
            return pack_number(value, type, size)
        is_pointer = size == POINTER_SIZE and type[1] != "f" and not is_aggregate
        if value is None and is_pointer:
            return bytes(size)
        view = memoryview(value)
        if is_aggregate or isinstance(value, (ctypes._SimpleCData, numbers.Number)):
            data = view.tobytes()
            if len(data) != size:
                raise ValueError(f"it has {size} bytes, not {len(data)}")
            return data
        if not is_pointer:
            raise TypeError(f"a {type} takes a number, not a buffer")
        if not view.nbytes:
            return bytes(size)
        self.regions.append(region_of(view, name))
        return self.regions[-1].start.to_bytes(size, "little")


def pack_number(value: Any, type: str, size: int) -> bytes:
    """Compilers declare both integers and floats as `.b32`, and negative integers as `.u32`."""
    if isinstance(value, numbers.Integral) and type[1] != "f":
        bits = size * 8
        number = in_range(operator.index(value), -1 << bits - 1, 1 << bits)
        return (number % (1 << bits)).to_bytes(size, "little")
    if type[1] not in "bf" or size not in FLOAT_FORMATS:
        raise TypeError(f"a {type} takes an integer, not {value!r}")
    return struct.pack(FLOAT_FORMATS[size], float(value))
