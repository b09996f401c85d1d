"""The hooks of PEP 517, by which pip builds from a checkout, a git URL or the tarball."""
import os
import shutil
import subprocess
import tempfile
from pathlib import Path


def make(target: str, pattern: str, folder: str) -> str:
    """Builds apart from build/, whose flags may be others, and copies the result to `folder`."""
    with tempfile.TemporaryDirectory() as build:
        subprocess.run(["make", f"-j{os.cpu_count() or 1}", f"BUILD={build}", target], check=True,
                       env={"CFLAGS": "-O3", **os.environ})
        [result] = Path(build).glob(pattern)
        shutil.copy(result, folder)
    return result.name


def build_wheel(wheel_directory: str, config_settings: object = None,
                metadata_directory: str | None = None) -> str:
    return make("wheel", "dist/*.whl", wheel_directory)


def build_sdist(sdist_directory: str, config_settings: object = None) -> str:
    return make("dist", "release/*.tar.gz", sdist_directory)
