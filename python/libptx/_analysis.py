"""What the library computes from a tree: findings, counters and images."""
import ctypes
from collections.abc import Iterable, Mapping
from ctypes import byref
from dataclasses import dataclass, field
from typing import Literal

from ._c import structs
from ._c.library import (Handle, choose, core, decode, decode_optional, elf, encode,
                         encode_optional, unsigned)
from ._findings import Finding, read_findings, require
from ._tree import Function, Tree

Level = Literal["off", "warn", "deny"]
LEVELS = {"off": 0, "warn": 1, "deny": 2}


class Counters(dict[str, int]):
    """Static counts by name. Those named in `incomplete` are only lower bounds."""
    incomplete: frozenset[str] = frozenset()


@dataclass(frozen=True)
class Images:
    """The two ELF images that the CUDA debugger API hands to a debugger."""
    relocated: bytes = field(repr=False)
    nonrelocated: bytes = field(repr=False)
    warnings: tuple[Finding, ...] = ()


def check_options(arch: str | None, target: str | None, version: str | None,
                  optix: bool) -> structs.CheckOptions:
    for name in arch, target:
        if name is not None and not core.target_is_known(encode(name)):
            raise ValueError(f"unknown architecture {name!r}")
    if version is not None and not core.version_is_known(encode(version)):
        raise ValueError(f"unknown PTX version {version!r}")
    return structs.CheckOptions(arch=encode_optional(arch), target=encode_optional(target),
                                ptx_version=encode_optional(version), optix=bool(optix))


def check(tree: Tree, options: structs.CheckOptions) -> list[Finding]:
    found = Handle(core.diagnostics_free)
    require(tree.call(core.check, byref(options), found.out, None))
    return read_findings(found, tree.path)


def lint(tree: Tree, options: structs.CheckOptions, levels: Mapping[str, Level]) -> list[Finding]:
    rules, found = Handle(core.rule_set_free), Handle(core.diagnostics_free)
    require(core.rule_set_new(None, rules.out))
    for selector, level in levels.items():
        if core.rule_set_change(rules, encode(selector), choose("level", level, LEVELS)):
            near = decode_optional(core.rule_nearest_selector(encode(selector)))
            hint = f"; did you mean {near!r}?" if near else ""
            raise ValueError(f"unknown rule or group {selector!r}{hint}")
    require(tree.call(core.lint, byref(options), rules, found.out, None))
    return read_findings(found, tree.path)


def count(tree: Tree, functions: Iterable[Function]) -> dict[str, Counters]:
    counters = {decode(core.counter_name(one)): one
                for one in map(core.counter_at, range(core.counter_count()))}
    session, results = Handle(core.counter_session_free, tree), {}
    with tree.lock:
        require(core.counter_session_new(tree, session.out))
        for function in filter(lambda one: one.body, functions):
            core.counter_session_reset(session)
            require(core.counter_session_sample(session, tree.id_of(function)))
            result = results[function.name] = Counters(
                (name, core.counter_session_read(session, one)) for name, one in counters.items())
            result.incomplete = frozenset(name for name, one in counters.items()
                                          if core.counter_session_uncounted(session, one).id)
    return results


def make_images(tree: Tree, sm: int, code_base: int, data_base: int) -> Images:
    options = structs.ImageOptions(sm=unsigned(sm), code_base=unsigned(code_base),
                                   data_base=unsigned(data_base), ptx_name=encode(tree.path))
    images, found = Handle(elf.images_free), Handle(core.diagnostics_free)
    require(core.diagnostics_new(None, found.out))
    require(tree.call(elf.images_build, byref(options), found, images.out), found, tree.path)
    relocated, nonrelocated, size = ctypes.c_void_p(), ctypes.c_void_p(), ctypes.c_uint32()
    elf.images_get(images, byref(relocated), byref(nonrelocated), byref(size))
    return Images(ctypes.string_at(relocated, size.value),
                  ctypes.string_at(nonrelocated, size.value),
                  tuple(read_findings(found, tree.path)))
