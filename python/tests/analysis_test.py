"""Checking, counting, linking and images."""
import subprocess

import pytest

import libptx
from conftest import BUILD, HEADER, STORE, kernel

UNWRITTEN = STORE.replace("ld.param.u32 %a, [n];", "add.u32 %a, %a, 1;")


def test_an_error_has_a_code_a_place_and_notes():
    [error] = libptx.parse(STORE.replace("u32 %a, [n]", "u64 %a, [out]")).check()
    assert (error.severity, error.line, error.rule) == ("error", 9, None) and error.code
    assert [(one.severity, one.line) for one in error.notes] == [("note", 6)]
    assert str(error).startswith("module.ptx:9:18: error: ")


def test_check_asks_about_a_device(module):
    assert not module.check(arch="sm_90")
    assert module.check(arch="sm_75")[0].severity == "error"
    with pytest.raises(ValueError, match="sm_1234"):
        module.check(target="sm_1234")


def test_levels_apply_in_their_order():
    def found(rules):
        return [(one.rule, one.severity) for one in libptx.parse(UNWRITTEN).lint(rules)]

    assert found(None) == [("uninit-read", "warning")]
    assert found({"all": "off", "correctness": "deny"}) == [("uninit-read", "error")]
    assert found({"correctness": "deny", "all": "off"}) == []
    with pytest.raises(ValueError, match="did you mean 'uninit-read'"):
        found({"uninit-raed": "off"})


def test_a_finding_cannot_control_a_terminal():
    [finding] = libptx.parse(UNWRITTEN, path="\x1b[2J").lint()
    assert str(finding).startswith(r"\x1b[2J:9:")


def test_counters_follow_edits(module, function):
    assert module.counters()["store"]["stores.global"] == 1
    function.instructions[2].insert_after("st.global.u32 [%p+4], %a;")
    counters = module.counters()["store"]
    assert (counters["stores.global"], counters.incomplete) == (2, set())


def test_a_lower_bound_is_marked():
    counters = kernel("", ".reg .b64 p; alloca.u64 p, 16;").counters()["k"]
    assert "memory.local" in counters.incomplete


def test_linking_joins_modules_or_names_the_clash(module):
    other = libptx.parse(STORE.replace("store", "keep"), path="other.ptx")
    assert list(libptx.link([module, other]).functions) == ["store", "keep"]
    assert list(libptx.link([module, other], only=["keep"]).functions) == ["keep"]
    with pytest.raises(libptx.Error, match="store") as caught:
        libptx.link([module, libptx.parse(STORE, path="twin.ptx")])
    assert caught.value.findings[0].path == "twin.ptx"


def test_images_are_those_of_ptx_elf(module, tmp_path):
    (tmp_path / "module.ptx").write_text(STORE)
    subprocess.run([BUILD / "bin/ptx-elf", "build", "module.ptx", "-o", "m"], cwd=tmp_path,
                   check=True)
    images = libptx.parse(STORE, path="module.ptx").images()
    assert images.relocated == (tmp_path / "m.relocated.elf").read_bytes()
    moved = module.images(code_base=0x700000)
    assert moved.nonrelocated == images.nonrelocated and moved.relocated != images.relocated


def test_images_that_cannot_be_made_have_a_reason():
    with pytest.raises(libptx.Error, match="nowhere"):
        libptx.parse(HEADER + ".section .debug_info { .b64 nowhere }").images()
