"""The wheel, installed by pip, and used with nothing of the checkout or the environment."""
import re
import shutil
import subprocess
import sys
import venv

import pytest

from conftest import BUILD, ROOT


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    home = tmp_path_factory.mktemp("home")
    [wheel] = BUILD.glob("dist/*.whl")
    venv.create(home, symlinks=True)
    subprocess.run([sys.executable, "-m", "pip", "--isolated", "--python", home / "bin/python",
                    "install", "--quiet", "--no-index", "--no-compile",
                    "--disable-pip-version-check", wheel], check=True)
    return home


def run(home, *command):
    result = subprocess.run(command, cwd=home, text=True, capture_output=True,
                            env={"PATH": f"{home}/bin:/usr/bin:/bin"})
    assert result.returncode == 0, result.stderr
    return result.stdout


def blocks(language):
    return re.findall(rf"^```{language}\n(.*?)^```", (ROOT / "docs/python.md").read_text(),
                      re.MULTILINE | re.DOTALL)


def test_it_has_every_tool(home):
    tools = sorted(path.name for path in home.glob("bin/ptx*"))
    assert tools == sorted(path.name for path in (BUILD / "bin").iterdir())
    for tool in tools:
        assert tool in run(home, tool, "--version")


def test_it_needs_only_glibc(home):
    files = [*home.glob("bin/ptx*"), *home.glob("lib/ptx-run/*.so.*"),
             *home.glob("lib/*/site-packages/libptx/lib/libptx*")]
    outside = {name for name, path in re.findall(r"(\S+) => (\S+)", run(home, "ldd", *files))
               if not path.startswith(str(home))}
    assert outside == {"libc.so.6", "libm.so.6"}


def test_ptx_run_finds_its_stand_ins(home):
    script = ("import ctypes; short, full = map(ctypes.CDLL, ['libcuda.so', 'libcuda.so.1']);"
              "count = ctypes.c_int(); short.cuInit(0); full.cuDeviceGetCount(ctypes.byref(count));"
              "print(count.value)")
    assert run(home, "ptx-run", "python", "-c", script) == "1\n"


def test_the_guide_prints_what_it_says(home):
    shutil.copy(ROOT / "examples/squares.ptx", home)
    assert run(home, "python", "-c", "".join(blocks("python"))) == "".join(blocks("text"))
