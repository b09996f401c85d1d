"""No use of the package crashes the interpreter."""
import contextlib
import copy
import gc
import pickle
import random
from concurrent.futures import ThreadPoolExecutor

import pytest

import libptx
from conftest import HEADER, STORE

SEEDS = range(20)


def test_parts_outlive_their_module():
    function, builder = libptx.parse(STORE).functions["store"], libptx.Builder()
    debug = libptx.DebugInfo(libptx.Builder(libptx.parse(HEADER)), "a.src")
    gc.collect()
    assert len(function.instructions) == 4 and builder.emit(HEADER).kind == "version"
    debug.finish()


def test_a_finalizer_that_comes_too_late_gets_an_exception():
    outcomes = []

    class Cycle:
        def __del__(self):
            for use in self.module.format, lambda: self.builder.name("x"), self.debug.finish:
                outcomes.append(pytest.raises(ReferenceError, use))

    cycle = Cycle()
    cycle.self, cycle.builder = cycle, libptx.Builder(libptx.parse(HEADER))
    cycle.module, cycle.debug = libptx.parse(STORE), libptx.DebugInfo(cycle.builder, "a.src")
    del cycle
    gc.collect()
    assert len(outcomes) == 3


def test_a_removed_node_can_be_read_and_put_back(module, function):
    store = function.instructions[2]
    operand = store.operands[0]
    store.replace("trap;")
    assert (store.parent, str(operand)) == (None, "[%p]")
    with pytest.raises(libptx.Error):
        store.insert_after("ret;")
    function.instructions[2].replace(store)
    assert module.format() == libptx.parse(STORE).format()


def test_a_node_of_another_module_is_refused(module, function):
    other = libptx.parse(STORE).functions["store"]
    assert other != function
    for use in module.append, function.replace, libptx.Builder(module).move_after:
        with pytest.raises(ValueError, match="another module"):
            use(other)


@pytest.mark.parametrize("duplicate", [copy.copy, copy.deepcopy,
                                       lambda one: pickle.loads(pickle.dumps(one))])
def test_only_modules_are_copied(module, function, duplicate):
    twin = duplicate(module)
    function.remove()
    assert str(twin) == STORE
    for other in function, libptx.Builder(), twin.load():
        pytest.raises(TypeError, duplicate, other)


def test_a_nul_does_not_cut_text_short(function):
    with pytest.raises(ValueError, match="null"):
        function.append("ret;\0 trap;")


def test_threads_may_share_modules():
    first, second = libptx.parse(STORE), libptx.parse(STORE.replace("store", "keep"))

    def work(pair):
        module, other = pair
        [function] = module.functions.values()
        for _ in range(10):
            function.append("{ " + "brkpt; " * 50 + "}").remove()
            module.clone(other.children()[-1])
            assert not module.check() and len(libptx.link(pair).functions) == 2
        function.append("exit;")

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(work, [(first, second), (second, first)] * 2))
    assert str(first).count("exit;") == str(second).count("exit;") == 2


def public_calls(target):
    for name in dir(type(target)):
        if not name.startswith("_"):
            is_method = callable(getattr(type(target), name))
            yield getattr(target, name) if is_method else lambda n=name: getattr(target, n)


def test_wrong_types_give_exceptions(module, function):
    values = [None, -1, 1 << 70, 1.5, "", "x", b"x", [], [None], {1: 2}, object(), module, function]
    builder = libptx.Builder(libptx.parse(HEADER))
    calls = [libptx.parse, libptx.link, libptx.Builder, libptx.DebugInfo, libptx.Node]
    for target in module.load(), libptx.DebugInfo(builder, "a"), builder, function, module:
        calls += public_calls(target)
    draw, errors = random.Random(1), set()
    for call in calls:
        for count in [0, 1, 1, 1, 1, 2, 2, 2, 3, 3, 3, 4]:
            try:
                call(*draw.choices(values, k=count))
            except (TypeError, ValueError, OverflowError, KeyError, AttributeError,
                    libptx.Error) as error:
                errors.add(type(error))
    assert {TypeError, ValueError, libptx.Error} <= errors


@pytest.mark.parametrize("seed", SEEDS)
def test_edits_in_any_order_leave_a_module_that_parses(module, function, seed):
    draw, nodes = random.Random(seed), list(module.walk())
    texts = ["ret;", "%a", "{ trap; }", ".func f() { }", "L:", ".reg .b32 %z;", "4", "// note"]
    scopes, out, debug = [], None, None

    def node():
        return draw.choice(nodes)

    def content():
        return draw.choice([node(), draw.choice(texts)])

    def enter(scope):
        scope.__enter__()
        scopes.append(scope)

    steps = [
        lambda: node().remove(), lambda: node().replace(content()),
        lambda: node().insert_before(content()), lambda: node().append(content()),
        lambda: module.clone(node()), lambda: node().rename(f"%r{draw.randrange(9)}"),
        lambda: out.move_after(node()), lambda: out.move_to_end(node()),
        lambda: out.emit(draw.choice(texts)), lambda: out.register(".b32"),
        lambda: enter(out.block()), lambda: enter(debug.block()), lambda: debug.at(2),
        lambda: enter(debug.inlined(debug.declare_function("g"))),
        lambda: debug.variable("v", debug.base_type("int", "signed", 4), "%a"),
        lambda: scopes and scopes.pop().__exit__(None, None, None),
        lambda: ([one.__exit__(None, None, None) for one in scopes[::-1]], debug.finish()),
        module.lint, module.counters, module.images, module.strip_debug, lambda: node().format(),
        lambda: libptx.link([module]),
    ]
    for _ in range(8):
        out, scopes[:] = libptx.Builder(module), []
        with contextlib.suppress(libptx.Error):
            debug = libptx.DebugInfo(out, "a.src")
            out.move_to_end(function)
            enter(debug.function(debug.declare_function("f")))
        for step in draw.choices(steps, k=12):
            with contextlib.suppress(libptx.Error):
                if isinstance(result := step(), libptx.Node) and result.kind != "module":
                    nodes.append(result)
    assert not libptx.parse(str(module), tolerant=True).syntax_errors
