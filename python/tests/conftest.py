"""`make test-python` sets the environment that these tests need."""
import os
from pathlib import Path

import pytest

import libptx

HEADER = ".version 8.0\n.target sm_80\n.address_size 64\n"
STORE = HEADER + """\
.visible .entry store(.param .u64 out, .param .u32 n)  // the result
{
    .reg .b32 %a;
    .reg .b64 %p;
    ld.param.u64 %p,[out];
    ld.param.u32 %a, [n];
    st.global.u32 [%p], %a;
    ret;
}
"""
ROOT = Path(__file__).parents[2]
BUILD = Path(os.environ.get("BUILD", ROOT / "build"))


def kernel(parameters, body, before=""):
    return libptx.parse(f"{HEADER}{before}.visible .entry k({parameters})\n{{\n{body}\n}}\n")


@pytest.fixture
def module():
    return libptx.parse(STORE)


@pytest.fixture
def function(module):
    return module.functions["store"]
