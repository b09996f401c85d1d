"""The structs of include/ptx. `c_name` lets the tests compare each with its header.

The library makes those that `may_grow`, so they stop at the last field that is read.
"""
from ctypes import (CFUNCTYPE, POINTER, Structure, c_bool, c_char_p, c_int, c_size_t, c_uint32,
                    c_uint64, c_void_p, sizeof)

WriteFunction = CFUNCTYPE(c_bool, c_void_p, c_void_p, c_size_t)
ProgressFunction = CFUNCTYPE(c_bool, c_void_p, c_void_p)


class Options(Structure):
    """A struct that starts with its own size."""

    def __init__(self, **fields: object) -> None:
        super().__init__(size=sizeof(self), **fields)


class Id(Structure):
    """Also stands for the types, functions and variables of <ptx/debug.h>."""
    c_name = "ptx_node"
    _fields_ = [("id", c_uint32)]


class Span(Structure):
    c_name = "ptx_span"
    _fields_ = [("start", c_uint32), ("end", c_uint32)]


class Position(Structure):
    c_name = "ptx_position"
    _fields_ = [("line", c_uint32), ("column", c_uint32)]


class Place(Structure):
    c_name = "ptx_place"
    _fields_ = [("parent", Id), ("field", c_int), ("before", Id)]


class PrintOptions(Options):
    c_name = "ptx_print_options"
    _fields_ = [("size", c_size_t), ("style", c_int), ("strip_comments", c_bool)]


class CheckOptions(Options):
    c_name = "ptx_check_options"
    _fields_ = [("size", c_size_t), ("target", c_char_p), ("ptx_version", c_char_p),
                ("optix", c_bool), ("max_errors", c_size_t), ("arch", c_char_p)]


class LinkInput(Structure):
    c_name = "ptx_link_input"
    _fields_ = [("module", c_void_p), ("name", c_char_p)]


class LinkOptions(Options):
    c_name = "ptx_link_options"
    _fields_ = [("size", c_size_t), ("only", POINTER(c_char_p)), ("only_count", c_size_t)]


class ImageOptions(Options):
    c_name = "ptx_image_options"
    _fields_ = [("size", c_size_t), ("allocator", c_void_p), ("code_base", c_uint64),
                ("data_base", c_uint64), ("section_address", c_void_p),
                ("variable_address", c_void_p), ("context", c_void_p), ("layout", c_void_p),
                ("ptx_name", c_char_p), ("sm", c_uint64), ("keeps_registers_in_frames", c_bool)]


class Dim3(Structure):
    c_name = "ptx_run_dim3"
    _fields_ = [("x", c_uint32), ("y", c_uint32), ("z", c_uint32)]


class DeviceOptions(Options):
    c_name = "ptx_run_device_options"
    _fields_ = [("size", c_size_t), ("arch", c_char_p), ("jobs", c_uint32),
                ("unchecked", c_uint32), ("seed", c_uint64), ("work_limit", c_uint64),
                ("memory", c_uint64), ("portable", c_bool), ("host_never_signals", c_bool),
                ("print", WriteFunction), ("on_finding", c_void_p), ("progress", ProgressFunction),
                ("context", c_void_p)]


class LoadOptions(Options):
    c_name = "ptx_run_module_options"
    _fields_ = [("size", c_size_t), ("path", c_char_p)]


class LaunchOptions(Options):
    c_name = "ptx_run_launch_options"
    _fields_ = [("size", c_size_t), ("grid", Dim3), ("block", Dim3), ("cluster", Dim3),
                ("cooperative", c_bool), ("dynamic_shared", c_uint64),
                ("max_dynamic_shared", c_void_p), ("arguments", POINTER(c_char_p)),
                ("packed_arguments", c_void_p), ("packed_size", c_size_t)]


class Allocation(Structure):
    c_name = "ptx_run_allocation"
    _fields_ = [("kind", c_int), ("address", c_uint64), ("size", c_uint64), ("name", c_char_p),
                ("bytes", c_void_p)]


class Parameter(Structure):
    c_name = "ptx_run_parameter"
    _fields_ = [("name", c_char_p), ("type", c_char_p), ("offset", c_uint32), ("size", c_uint32),
                ("alignment", c_uint32)]


class KernelInfo(Structure):
    c_name = "ptx_run_kernel_info"
    may_grow = True
    _fields_ = [("name", c_char_p), ("module", c_void_p), ("parameters", POINTER(Parameter)),
                ("parameter_count", c_uint32)]


class Frame(Structure):
    c_name = "ptx_run_frame"
    may_grow = True
    _fields_ = [("caller", c_void_p), ("function", c_char_p), ("is_inlined", c_bool),
                ("instruction", Id), ("position", Position), ("source_file", c_char_p),
                ("source_position", Position)]


class RunFinding(Structure):
    c_name = "ptx_run_finding"
    may_grow = True
    _fields_ = [("kind", c_int), ("message", c_char_p), ("is_fatal", c_bool),
                ("is_assertion", c_bool), ("stack", POINTER(Frame)), ("module", c_void_p),
                ("path", c_char_p), ("kernel", c_char_p), ("block", Dim3), ("thread", Dim3),
                ("next_note", c_void_p)]


class RunCounter(Structure):
    c_name = "ptx_run_counter"
    may_grow = True
    _fields_ = [("name", c_char_p)]
