"""Running kernels."""
import array
import ctypes
import mmap
import os
import signal
import struct
import threading
import time

import pytest

import libptx
from conftest import ROOT, STORE, kernel


@pytest.fixture
def squares():
    return libptx.parse_file(ROOT / "examples/squares.ptx")


@pytest.fixture
def spinner():
    """Sets word 0, and then waits for word 1."""
    return kernel(".param .u64 flags", """.reg .b64 p; .reg .b32 v; .reg .pred q;
        ld.param.u64 p, [flags]; st.volatile.u32 [p], 1; .reg .b32 n; mov.u32 n, 0;
        again: add.u32 n, n, 1; st.volatile.u32 [p+8], n;
        ld.volatile.u32 v, [p+4]; setp.eq.u32 q, v, 0; @q bra again;""")


def once_it_spins(flags, action):
    def watch():
        while not flags[0]:
            time.sleep(0.001)
        action()

    thread = threading.Thread(target=watch, daemon=True)
    thread.start()
    return thread


def echo(declaration, value, size=4):
    """The bytes that a kernel finds in a parameter."""
    result = bytearray(size)
    kernel(f".param .u64 out, .param {declaration}",
           f".reg .b64 p; .reg .b{size * 8} v; ld.param.u64 p, [out];"
           f"ld.param.b{size * 8} v, [x]; st.b{size * 8} [p], v;").launch("k", 1, 1, result, value)
    return bytes(result)


@pytest.mark.parametrize("make", [bytearray, lambda size: mmap.mmap(-1, size),
                                  lambda size: (ctypes.c_char * size)()])
def test_any_buffer_is_used_in_place(module, make):
    buffer = make(8)
    module.launch("store", 1, 1, memoryview(buffer)[4:], 0x64636261)
    assert bytes(buffer) == b"\0\0\0\0abcd"


def test_numpy_arrays_and_scalars_pass(squares):
    numpy = pytest.importorskip("numpy")
    x = numpy.arange(64, dtype=numpy.float32).reshape(8, 8).T
    y = numpy.empty_like(x)
    squares.launch("squares", numpy.int64(2), (32, 1), x, y, numpy.float32(0.5))
    assert (y == x * x / 2).all()
    assert echo(".u32 x", numpy.int8(-1)) == b"\xff" * 4
    with pytest.raises(TypeError, match="references"):
        squares.launch("squares", 1, 1, x, numpy.array([x, None], dtype=object), 1)


def test_buffers_may_overlap(squares):
    x = array.array("f", [2, 3])
    squares.launch("squares", 1, 2, memoryview(x).toreadonly(), x, 1)
    assert list(x) == [4, 9]


@pytest.mark.parametrize("declaration, value, expected", [
    (".u32 x", -2, struct.pack("i", -2)), (".f32 x", 3, struct.pack("f", 3)),
    (".b32 x", 1.5, struct.pack("f", 1.5)), (".b32 x", 3, struct.pack("i", 3)),
    (".f64 x", 0.1, struct.pack("d", 0.1)), (".u64 x", None, bytes(8)),
    (".u64 x", ctypes.c_uint64(5), struct.pack("Q", 5)),
    (".align 8 .b8 x[8]", b"abcdefgh", b"abcdefgh")])
def test_a_value_takes_the_type_of_its_parameter(declaration, value, expected):
    assert echo(declaration, value, len(expected)) == expected


@pytest.mark.parametrize("declaration, value, error", [
    (".u32 x", 1 << 32, OverflowError), (".u32 x", 1.5, TypeError), (".u32 x", "1", TypeError),
    (".u32 x", bytes(4), TypeError), (".f32 x", 1e60, OverflowError), (".u32 x", None, TypeError),
    (".align 4 .b8 x[8]", bytes(7), ValueError), (".align 4 .b8 x[8]", 1, TypeError),
    (".u64 x", memoryview(bytes(8))[::2], ValueError),
    (".u64 x", (ctypes.py_object * 1)(), TypeError),
    (".u64 x", (ctypes.c_char_p * 1)(), TypeError)])
def test_a_value_that_does_not_fit_is_refused(declaration, value, error):
    with pytest.raises(error, match="parameter 'x' of k"):
        echo(declaration, value)


@pytest.mark.parametrize("buffer", [b"1234", bytearray(3), bytearray(), None, 4096])
def test_a_kernel_writes_only_what_it_was_given_to_write(module, buffer):
    with pytest.raises(libptx.Fault) as caught:
        module.launch("store", 1, 1, buffer, 1)
    assert [(one.rule, one.line) for one in caught.value.findings] == [("out-of-bounds", 10)]
    assert not isinstance(buffer, bytes) or buffer.decode() == "1234"


def test_a_buffer_is_given_back_after_its_launch(module):
    program, buffer = module.load(), bytearray(4)
    address = ctypes.addressof(ctypes.c_char.from_buffer(buffer))
    program.launch("store", 1, 1, buffer, 1)
    with pytest.raises(libptx.Fault):
        program.launch("store", 1, 1, address, 2)
    with pytest.raises(libptx.Fault) as caught:
        program.launch("store", 1, 1, buffer[:3], 2)
    program.launch("store", 1, 1, buffer, 3)
    buffer.append(0)
    assert buffer[0] == 3 and len(caught.value.findings) == 1


def test_a_race_is_a_fault_at_its_source_line():
    module = libptx.parse(STORE.replace("ld.param.u32 %a, [n];", "mov.u32 %a, %tid.x;\n.loc 1 7 2")
                          + '.file 1 "store.cu"\n')
    with pytest.raises(libptx.Fault, match=r"store.cu:7:2: error: .*\[race\]") as caught:
        module.launch("store", 1, 64, bytearray(4), 0)
    assert caught.value.findings[0].stack == (libptx.Frame("store", 11, "store.cu", 7),)
    module.load(checks=[]).launch("store", 1, 64, bytearray(4), 0)


def test_a_bad_launch_says_why(module):
    with pytest.raises(KeyError, match="no kernel 'other'"):
        module.launch("other", 1, 1)
    with pytest.raises(TypeError, match=r"store\(out, n\) takes 2 arguments, not 1"):
        module.launch("store", 1, 1, None)
    with pytest.raises(libptx.Error, match="block"):
        module.launch("store", 1, 2048, None, 0)
    with pytest.raises(OverflowError):
        module.launch("store", (1 << 32) + 1, 1, None, 0)
    with pytest.raises(libptx.Error, match="module.ptx:6:.*nothing"):
        kernel("", "mov.u32 nothing, 1;").launch("k", 1, 1)


def test_a_program_keeps_its_variables():
    program = kernel("", "red.global.add.u32 [total], 1;", ".global .u32 total;\n").load()
    program.write("total", struct.pack("I", 100))
    program.launch("k", 2, 8)
    program.launch("k", 1, 1)
    assert struct.unpack("I", program.read("total")) == (117,)
    with pytest.raises(ValueError, match="4 bytes, not 5"):
        program.write("total", bytes(5))


def test_printf_goes_to_stdout(capsys):
    kernel("", ".reg .b64 p; .reg .b32 r; cvta.global.u64 p, text; call (r), vprintf, (p, 0);",
           ".extern .func (.param .b32 r) vprintf(.param .b64 a, .param .b64 b);\n"
           ".global .b8 text[3] = {104, 105, 0};\n").launch("k", 1, 2)
    assert capsys.readouterr().out == "hihi"


def test_a_profile_counts_one_launch(squares):
    program, x = squares.load(), array.array("f", range(64))
    for _ in range(2):
        assert program.profile("squares", 2, 32, x, x, 0)["stores"] == 64


def test_python_runs_during_a_launch_but_cannot_free_its_buffers(spinner):
    flags, refusals = array.array("I", [0, 0, 0]), []

    def meddle():
        refusals.append(pytest.raises(BufferError, flags.append, 0))
        flags[1] = 1

    once_it_spins(flags, meddle)
    spinner.load(host_signals=True).launch("k", 1, 1, flags)
    assert refusals


def test_launches_of_one_program_take_turns(spinner):
    program = spinner.load(host_signals=True)
    first, second = array.array("I", [0] * 3), array.array("I", [0, 1, 0])
    queued = once_it_spins(first, lambda: program.launch("k", 1, 1, second))
    seen = []

    def release():
        # Long enough for the running launch to call back into Python.
        time.sleep(0.2)
        seen.append(second[0])
        first[1] = 1

    once_it_spins(first, release)
    program.launch("k", 1, 1, first)
    queued.join()
    assert (seen, second[0]) == ([0], 1)


@pytest.mark.parametrize("interrupt", [
    lambda: os.kill(os.getpid(), signal.SIGINT),
    lambda: (time.sleep(0.05), signal.raise_signal(signal.SIGINT)),
], ids=["sent to the process", "taken by another thread"])
def test_ctrl_c_stops_a_launch(spinner, interrupt):
    flags = array.array("I", [0, 0, 0])
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    once_it_spins(flags, interrupt)
    with pytest.raises(KeyboardInterrupt):
        spinner.load(host_signals=True).launch("k", 1, 1, flags)
    signal.signal(signal.SIGINT, previous)
    assert "libptx launch" not in [one.name for one in threading.enumerate()]


def test_waiting_on_a_buffer_for_ever_is_a_deadlock(spinner):
    with pytest.raises(libptx.Fault, match=r"\[deadlock\]"):
        spinner.launch("k", 1, 1, bytearray(12))


def test_a_work_limit_stops_a_launch(spinner):
    with pytest.raises(libptx.Fault, match="work-limit"):
        spinner.load(work_limit=1000, host_signals=True).launch("k", 1, 1, bytearray(12))
