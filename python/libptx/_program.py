"""Running kernels on the CPU."""
import ctypes
import sys
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, wait
from contextlib import ExitStack
from ctypes import byref
from dataclasses import dataclass, replace
from typing import Any, TypeVar

from ._arguments import Arguments
from ._c import structs
from ._c.library import (Handle, choose, core, decode, decode_optional, encode, encode_optional,
                         in_range, run, unsigned)
from ._findings import Error, Fault, Finding, Severity, Status, require, summarize

Size = int | Sequence[int]
Result = TypeVar("Result")

CHECKS = {"out-of-bounds": 1, "misaligned": 2, "uninitialized": 4, "race": 8, "sync": 16,
          "deadlock": 32, "trap": 64}
MAX_JOBS = 256


@dataclass(frozen=True)
class Frame:
    """One level of a call stack: a line of the PTX and, if `.loc` gives one, of the source."""
    function: str
    line: int
    source_path: str | None
    source_line: int


@dataclass(frozen=True)
class LaunchFinding(Finding):
    """A finding of a launch. Its place is in the source if `.loc` gives one, else in the PTX."""
    block: tuple[int, int, int] = (0, 0, 0)
    thread: tuple[int, int, int] = (0, 0, 0)
    stack: tuple[Frame, ...] = ()
    """The innermost frame is first."""


class Program:
    """A module on a simulated device of its own, from Module.load().

    Its variables keep their values between launches. Launches of one Program take turns.
    """

    def __init__(self, text: bytes, path: str, *, arch: str | None, checks: Iterable[str] | None,
                 jobs: int, seed: int, work_limit: int, host_signals: bool) -> None:
        if arch is not None and not core.target_is_known(encode(arch)):
            raise ValueError(f"unknown architecture {arch!r}")
        wanted = {choose("check", one, CHECKS) for one in (CHECKS if checks is None else checks)}
        data = bytes(text)
        self._path = path
        self._monitor = _Monitor()
        self._options = structs.DeviceOptions(
            arch=encode_optional(arch), jobs=in_range(jobs, 0, MAX_JOBS + 1), seed=unsigned(seed),
            unchecked=sum(CHECKS.values()) - sum(wanted), work_limit=unsigned(work_limit),
            host_never_signals=not host_signals, print=structs.WriteFunction(self._monitor.print),
            progress=structs.ProgressFunction(self._monitor.may_go_on))
        self._device = Handle(run.run_device_free)
        require(run.run_device_new(byref(self._options), self._device.out))
        # The device frees its module.
        self._module = Handle(lambda _: None, self._device)
        options, errors = structs.LoadOptions(path=encode(path)), Handle(core.diagnostics_free)
        require(run.run_module_load(self._device, data, len(data), byref(options),
                                    self._module.out, errors.out), errors, path)

    def __reduce__(self) -> tuple[Any, ...]:
        raise TypeError("a program cannot be copied or pickled; load its module again")

    def launch(self, kernel: str, grid: Size, block: Size, *arguments: object, shared: int = 0,
               cluster: Size | None = None, cooperative: bool = False) -> None:
        """Runs a kernel to its end, and raises Fault if it has any finding.

        Buffers are used in place. `shared` is the dynamic shared memory, in bytes.
        """
        self._launch(kernel, _launch_options(grid, block, shared, cluster, cooperative), arguments,
                     is_profiled=False)

    def profile(self, kernel: str, grid: Size, block: Size, *arguments: object, shared: int = 0,
                cluster: Size | None = None, cooperative: bool = False) -> dict[str, int]:
        """Launches, and returns the counters of `ptx-run --profile`."""
        return self._launch(kernel, _launch_options(grid, block, shared, cluster, cooperative),
                            arguments, is_profiled=True)

    def read(self, variable: str) -> bytes:
        """The bytes of a `.global` or `.const` variable."""
        with self._device.lock:
            place = self._variable(variable)
            data = ctypes.create_string_buffer(place.size)
            require(run.run_read(self._device, data, place.address, place.size))
        return data.raw

    def write(self, variable: str, buffer: Any) -> None:
        """Copies a buffer to the start of such a variable."""
        data = memoryview(buffer).tobytes()
        with self._device.lock:
            place = self._variable(variable)
            if len(data) > place.size:
                raise ValueError(f"{variable!r} has {place.size} bytes, not {len(data)}")
            require(run.run_write(self._device, place.address, data, len(data)))

    def _variable(self, name: str) -> structs.Allocation:
        place = structs.Allocation()
        if run.run_module_variable(self._module, encode(name), byref(place)):
            raise KeyError(f"{self._path} has no .global or .const variable {name!r}")
        return place

    def _launch(self, name: str, options: structs.LaunchOptions, values: tuple[object, ...],
                is_profiled: bool) -> dict[str, int]:
        kernel = run.run_kernel_find(self._module, encode(name))
        if not kernel:
            raise KeyError(f"{self._path} has no kernel {name!r}")
        info = structs.KernelInfo.from_address(run.run_kernel_describe(kernel))
        arguments = Arguments(name, [info.parameters[i] for i in range(info.parameter_count)],
                              values)
        options.arguments = (ctypes.c_char_p * len(values))(*arguments.values)
        output = bytearray()

        def work(stop: threading.Event) -> dict[str, int]:
            with self._device.lock, ExitStack() as cleanup:
                self._monitor.output, self._monitor.stop = output, stop
                self._map(arguments, cleanup)
                profile = self._begin_profile(cleanup) if is_profiled else None
                self._raise_for(run.run_launch(kernel, byref(options)))
                counters = _read_profile(profile) if profile else {}
            return counters

        try:
            return _interruptibly(work)
        finally:
            print(end=output.decode(errors="replace"), file=sys.stdout)

    def _map(self, arguments: Arguments, cleanup: ExitStack) -> None:
        for region in arguments.regions:
            address = ctypes.c_uint64()
            require(run.run_map(self._device, region.start, region.end - region.start,
                                region.is_read_only, encode(region.name), byref(address)))
            cleanup.callback(run.run_free, self._device, address)

    def _begin_profile(self, cleanup: ExitStack) -> ctypes.c_void_p:
        profile = ctypes.c_void_p()
        require(run.run_profile_begin(self._device, None, byref(profile)))
        cleanup.callback(run.run_profile_free, profile)
        require(run.run_sample_begin(profile, 0))
        return profile

    def _raise_for(self, status: int) -> None:
        findings = [_read_finding(run.run_finding_at(self._device, index), self._path)
                    for index in range(run.run_finding_count(self._device))]
        run.run_findings_clear(self._device)
        if findings:
            raise Fault(summarize(findings), findings)
        if status == Status.MEMORY:
            raise MemoryError
        if status != Status.OK:
            raise Error(decode(run.run_device_error(self._device)))


class _Monitor:
    """A device's callbacks, and the state of the launch that they serve."""

    def __init__(self) -> None:
        self.output = bytearray()
        self.stop = threading.Event()

    def print(self, _context: int, text: int, length: int) -> bool:
        self.output += ctypes.string_at(text, length)
        return True

    def may_go_on(self, _context: int, _progress: int) -> bool:
        return not self.stop.is_set()


def _interruptibly(work: Callable[[threading.Event], Result]) -> Result:
    """Python handles no signal inside a C call, so another thread makes it and this one waits."""
    stop = threading.Event()
    future: Future[Result] = Future()

    def serve() -> None:
        try:
            future.set_result(work(stop))
        except BaseException as error:
            future.set_exception(error)

    thread = threading.Thread(target=serve, name="libptx launch")
    try:
        thread.start()
        # A signal wakes no wait that it just precedes, nor one of a thread that did not take it.
        while not future.done():
            wait([future], timeout=0.1)
        return future.result()
    finally:
        stop.set()
        if thread.is_alive():
            thread.join()


def _dimensions(size: Size) -> structs.Dim3:
    sides = list(size) if isinstance(size, Iterable) else [size]
    if not 1 <= len(sides) <= 3:
        raise ValueError(f"a size has one to three sides, not {len(sides)}")
    return structs.Dim3(*(unsigned(side, 32) for side in (sides + [1, 1])[:3]))


def _launch_options(grid: Size, block: Size, shared: int, cluster: Size | None,
                    cooperative: bool) -> structs.LaunchOptions:
    return structs.LaunchOptions(
        grid=_dimensions(grid), block=_dimensions(block), dynamic_shared=unsigned(shared),
        cluster=structs.Dim3() if cluster is None else _dimensions(cluster),
        cooperative=bool(cooperative))


def _read_profile(profile: ctypes.c_void_p) -> dict[str, int]:
    values = (ctypes.c_uint64 * run.run_counter_count())()
    require(run.run_sample_end(profile))
    run.run_sample_copy(profile, 0, values, len(values))
    return {decode(structs.RunCounter.from_address(run.run_counter_at(index)).name): value
            for index, value in enumerate(values[:])}


def _read_finding(address: int, path: str) -> Finding:
    finding = structs.RunFinding.from_address(address)
    kind, notes, note = decode(run.run_kind_name(finding.kind)), [], finding
    while note.next_note:
        note = structs.RunFinding.from_address(note.next_note)
        notes.append(_describe(note, "note", path))
    return replace(_describe(finding, "error", path), rule=kind, code=kind, notes=tuple(notes))


def _describe(finding: structs.RunFinding, severity: Severity, path: str) -> LaunchFinding:
    message = decode(finding.message)
    if not finding.stack:
        return LaunchFinding(severity, message, path, 0, 0)
    top, block, thread = finding.stack.contents, finding.block, finding.thread
    has_source = top.source_file and top.source_position.line
    position = top.source_position if has_source else top.position
    return LaunchFinding(severity, message, decode(top.source_file) if has_source else path,
                         position.line, position.column, block=(block.x, block.y, block.z),
                         thread=(thread.x, thread.y, thread.z), stack=tuple(_frames(top)))


def _frames(frame: structs.Frame) -> Iterator[Frame]:
    while True:
        yield Frame(decode_optional(frame.function) or "", frame.position.line,
                    decode_optional(frame.source_file), frame.source_position.line)
        if not frame.caller:
            return
        frame = structs.Frame.from_address(frame.caller)
