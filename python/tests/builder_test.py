"""Building, with debug information."""
import array
import subprocess

import pytest

import libptx
from conftest import BUILD, HEADER


@pytest.fixture
def out():
    builder = libptx.Builder()
    builder.emit(HEADER)
    return builder


def test_what_is_built_runs(out):
    with out.block(".visible .entry k()"):
        result, pointer = out.parameter(".param .u64 result"), out.register(".b64")
        end = out.name("end")
        out.loc("k.src", 3)
        out.emit(f"ld.param.u64 {pointer}, [{result}];")
        out.emit(f"st.f32 [{pointer}], {out.f32(0.1)};")
        out.emit(f"bra {end}; trap; {end}: ret;")
    values = array.array("f", [0])
    out.module.launch("k", 1, 1, values)
    assert values == array.array("f", [0.1])
    assert out.f64(1) == "0d3FF0000000000000"


def test_a_percent_sign_is_only_text(out):
    debug = libptx.DebugInfo(out, "%s%n.src")
    with out.block(".entry %s()"), debug.function(debug.declare_function("%n")):
        out.parameter(".param .u32 %d")
        out.emit(".reg .b32 %n, %s; mov.u32 %n, %tid.x; // 100%s%s%n")
        debug.move(debug.variable("%s", debug.base_type("int", "signed", 4), "%n"), "%s")
    debug.finish()
    assert "%n, %tid.x;" in str(out.module) and "100%s%s%n" in str(out.module)


def test_a_builder_moves_within_a_parsed_module(module, function):
    out = libptx.Builder(module)
    out.move_before(function.instructions[0])
    out.emit("brkpt;")
    out.move_after(function.instructions[1])
    out.emit("trap;")
    out.move_to_end(function)
    out.emit("exit;")
    assert [one.opcode for one in function.instructions] == [
        "brkpt", "ld", "trap", "ld", "st", "ret", "exit"]


def test_a_builder_stops_at_its_first_error(out):
    with pytest.raises(SyntaxError):
        out.emit(".entry {")
    with pytest.raises(libptx.Error, match="earlier error"):
        out.emit(".global .u32 x;")
    assert str(out.module) == HEADER


def test_every_kind_of_debug_information_reaches_the_dwarf(out):
    with libptx.DebugInfo(out, "cell.src", producer="test") as debug:
        whole = debug.base_type("int", "signed", 4)
        cell = debug.struct("Cell", 64)
        members = [
            debug.pointer(cell, "global"), debug.reference(whole), debug.array(whole, 2),
            debug.vector(whole, 2), debug.union("Either", 4), debug.typedef("Count", whole),
            debug.enum("Sign", whole, {"MINUS": -1}),
        ]
        for index, member in enumerate(members):
            debug.member(cell, f"member{index}", member, 8 * index)
        debug.bit_field(cell, "flag", debug.qualified(whole, "const"), 448, 1)
        with debug.namespace("life"):
            helper, main = debug.declare_function("helper", whole), debug.declare_function("k")
        with out.block(".visible .entry k(.param .u64 p)"):
            debug.at(3)
            with debug.function(main):
                out.emit(".local .align 8 .b8 slot[64];")
                debug.parameter("next", debug.pointer(debug.function_type(None, [whole])), "[p]")
                debug.at(4, 2)
                with debug.block(), debug.inlined(helper):
                    debug.variable("first", cell, "[slot]")
                    debug.at(9, path="helper.src")
                    out.emit("ret;")
    assert not out.module.check() and not out.module.images().warnings
    dwarf = subprocess.run([BUILD / "bin/ptx-inspect", "dwarf", "-"], input=str(out.module),
                           text=True, capture_output=True, check=True).stdout
    for word in ["pointer_type", "reference_type", "array_type", "Either", "Count", "MINUS", "flag",
                 "const_type", "life", "subroutine_type", "inlined_subroutine", "first", "slot"]:
        assert word in dwarf


def test_an_emitter_takes_only_its_own_types_and_no_call_after_its_end(out):
    debug = libptx.DebugInfo(out, "a.src")
    foreign = libptx.DebugInfo(libptx.Builder(libptx.parse(HEADER)), "b.src").struct("S", 1)
    with pytest.raises(ValueError, match="another DebugInfo"):
        debug.pointer(foreign)
    with pytest.raises(TypeError, match="DebugType"):
        debug.pointer(debug.declare_function("f"))
    debug.finish()
    with pytest.raises(libptx.Error, match="finished"):
        debug.at(1)
