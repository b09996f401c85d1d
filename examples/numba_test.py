"""Checks, runs and profiles a Numba kernel with no GPU: `pytest examples/numba_test.py`."""
import pytest

import libptx

numba = pytest.importorskip("numba")
cuda = pytest.importorskip("numba.cuda")
numpy = pytest.importorskip("numpy")

SIDE = 32
PADDED_SIDE = SIDE + 1


def transpose(source, target):
    """One block turns a square, through a tile whose rows are padded against bank conflicts."""
    tile = cuda.shared.array((SIDE, PADDED_SIDE), numba.float32)
    x, y = cuda.threadIdx.x, cuda.threadIdx.y
    tile[y, x] = source[y * SIDE + x]
    cuda.syncthreads()
    target[y * SIDE + x] = tile[x, y]


@pytest.fixture(scope="module")
def module():
    # A pointer is one parameter in the PTX, where an array would be seven.
    pointer = numba.types.CPointer(numba.float32)
    ptx, _ = cuda.compile_ptx(transpose, (pointer, pointer), cc=(8, 0), lineinfo=True)
    return libptx.parse(ptx, path="transpose.ptx")


@pytest.fixture
def kernel(module):
    """The name that Numba gave it."""
    return next(name for name, function in module.functions.items() if function.is_kernel)


@pytest.fixture
def matrix():
    return numpy.arange(SIDE * SIDE, dtype=numpy.float32).reshape(SIDE, SIDE)


def test_it_is_sound_and_keeps_off_the_stack(module, kernel):
    assert module.lint({"all": "off", "correctness": "deny"}) == []
    assert module.counters()[kernel]["memory.local"] == 0


def test_it_transposes(module, kernel, matrix):
    result = numpy.empty_like(matrix)
    module.launch(kernel, 1, (SIDE, SIDE), matrix, result)
    assert (result == matrix.T).all()


def test_its_accesses_are_as_cheap_as_they_can_be(module, kernel, matrix):
    counters = module.profile(kernel, 1, (SIDE, SIDE), matrix, numpy.empty_like(matrix))
    assert counters["bank_conflicts"] == 0
    # Each row is read and written once. It has 4 sectors, or 5 if NumPy did not align it to one.
    assert counters["sectors"] <= 2 * SIDE * 5


def test_without_its_barrier_it_races_in_this_file(module, kernel, matrix):
    broken = libptx.parse(str(module))
    for instruction in broken.functions[kernel].instructions:
        if instruction.opcode in ("bar", "barrier"):
            instruction.remove()
    with pytest.raises(libptx.Fault) as fault:
        broken.launch(kernel, 1, (SIDE, SIDE), matrix, numpy.empty_like(matrix))
    assert any(one.rule == "race" and one.path.endswith("numba_test.py")
               for one in fault.value.findings)
