"""Parsing, walking and editing."""
import pickle

import pytest

import libptx
from conftest import HEADER, ROOT, STORE


@pytest.mark.parametrize("data", [
    STORE.encode(), STORE.replace("\n", "\r\n").encode(), b"\xef\xbb\xbf" + STORE.encode(),
    STORE.encode() + b"// caf\xe9\n", STORE.encode() + b"\0", b""],
    ids=["plain", "CRLF", "BOM", "Latin-1", "final NUL", "empty"])
def test_text_comes_back_exactly(data):
    module = libptx.parse(data)
    assert bytes(module) == data == bytes(libptx.parse(str(module)))


def test_formatting_is_that_of_ptxfmt(module):
    assert "    ld.param.u64        %p, [out];\n" in module.format()
    assert "the result" in module.format()
    assert "the result" not in module.format(strip_comments=True)


def test_a_syntax_error_has_its_place_in_characters():
    with pytest.raises(SyntaxError) as caught:
        libptx.parse(HEADER + "/* é */ .entry {\n", path="a.ptx")
    for error in caught.value, pickle.loads(pickle.dumps(caught.value)):
        assert (error.filename, error.lineno) == ("a.ptx", 4)
        assert error.text[error.offset - 1] == "{"
        assert error.msg == error.findings[0].message
        assert "a.ptx, line 4" in str(error)


def test_a_tolerant_parse_keeps_what_is_sound():
    module = libptx.parse(STORE.replace("ret;", "ret ) ;"), tolerant=True)
    assert [one.line for one in module.syntax_errors] == [11]
    assert len(module.functions["store"].instructions) == 3
    with pytest.raises(SyntaxError):
        module.strip_debug()


def test_a_file_gives_its_path_to_findings():
    path = ROOT / "examples/stage.ptx"
    assert {one.path for one in libptx.parse_file(path).lint()} == {str(path)}


def test_an_instruction_shows_its_parts(function):
    store = function.instructions[2]
    assert (store.opcode, store.modifiers, store.guard) == ("st", [".global", ".u32"], None)
    assert [str(one) for one in store.operands] == ["[%p]", "%a"]
    assert (store.line, store.column, store.field) == (10, 5, "statement")
    assert store.parent == function.body and list(store) == store.operands


def test_a_definition_stands_for_its_declarations():
    module = libptx.parse(HEADER + ".func f();\n.func f() { ret; }\n.func f();\n.func g();")
    assert [(name, one.line, one.is_kernel) for name, one in module.functions.items()] == [
        ("f", 5, False), ("g", 7, False)]


def test_a_walk_goes_parents_first(module, function):
    assert [one.kind for one in function.instructions[2].walk()] == [
        "instruction", "address", "name", "name"]
    assert [one.integer for one in module.walk("integer")] == [64]
    assert [one.name for one in function.parameters] == ["out", "n"]
    with pytest.raises(ValueError, match="unknown kind 'instructions'"):
        module.walk("instructions")


def test_a_loop_may_edit_what_it_walks(module, function):
    for instruction in module.walk("instruction"):
        instruction.insert_after("nanosleep.u32 1;")
        instruction.remove()
    assert [(one.opcode, one.line) for one in function.instructions] == [("nanosleep", 0)] * 4


def test_edits_leave_other_bytes_alone(module, function):
    _, load, store, _ = function.instructions
    store.text = "st.u32"
    store.operands[1].replace("7")
    load.operands[0].rename("%count")
    module.retarget(target="sm_90")
    assert str(module) == (STORE.replace("st.global.u32 [%p], %a", "st.u32              [%p], 7")
                           .replace("%a", "%count").replace("sm_80", "sm_90"))


def test_a_node_moves_and_a_clone_crosses_modules(function):
    first, second, *_ = function.instructions
    first.insert_before(second)
    assert function.instructions[:2] == [second, first]
    other = libptx.parse(HEADER)
    other.append(other.clone(function))
    assert other.functions["store"].body.format() == function.body.format()


def test_a_refused_edit_says_why_and_changes_nothing(module, function):
    with pytest.raises(libptx.ParseError, match="expected"):
        function.append("add.u32 %a, ;")
    with pytest.raises(libptx.Error, match="%p"):
        function.instructions[1].operands[0].rename("%p")
    with pytest.raises(libptx.Error, match="store"):
        module.keep_only("stor")
    assert str(module) == STORE


def test_a_module_is_cut_down():
    module = libptx.parse_file(ROOT / "tests/ptx-corpus/nvcc-particles-debug.ptx")
    module.keep_only("_Z6bounceP8Particle")
    module.strip_debug()
    assert list(module.functions) == ["_Z6bounceP8Particle"]
    assert not list(module.walk("loc")) and not module.check()
