"""Usage: pack.py PARTS VERSION FOLDER

Makes a wheel in FOLDER from the package and from what mk/python.mk has linked in PARTS.
"""
import base64
import hashlib
import platform
import re
import subprocess
import sys
import zipfile
from collections.abc import Iterable
from pathlib import Path

Files = dict[str, bytes]

# What every system with glibc has.
GLIBC = re.compile(r"lib(c|m|dl|rt|pthread)\.so|ld-linux")


def read_folder(folder: Path, pattern: str, place: str) -> Files:
    return {f"{place}/{path.relative_to(folder)}": path.read_bytes()
            for path in folder.glob(pattern) if path.is_file()}


def borrowed_libraries(parts: Path, pattern: str) -> set[Path]:
    """The shared libraries of this system that those parts need, beyond glibc."""
    listing = subprocess.run(["ldd", *parts.glob(pattern)], check=True, capture_output=True,
                             text=True).stdout
    if missing := re.search(r"\S+ => not found", listing):
        sys.exit(f"pack.py: {missing[0]}")
    paths = map(Path, re.findall(r"=> (.*) \(0x", listing))
    return {path for path in paths
            if not GLIBC.match(path.name) and not path.resolve().is_relative_to(parts)}


def copies(libraries: Iterable[Path], place: str) -> Files:
    return {f"{place}/{path.name}": path.read_bytes() for path in libraries}


def licences(libraries: Iterable[Path], place: str) -> Files:
    """The terms of the libraries that the wheel carries, where Debian keeps them."""
    files = {f"{place}/LICENSE": Path("LICENSE").read_bytes()}
    for stem in ["libiberty", *(path.name.partition(".")[0] for path in libraries)]:
        package = "zlib1g" if stem == "libz" else f"{stem}[-0-9]*"
        for path in sorted(Path("/usr/share/doc").glob(f"{package}/copyright"))[:1]:
            files[f"{place}/{stem}"] = path.read_bytes()
    return files


def record(files: Files, own_name: str) -> bytes:
    def digest(data: bytes) -> str:
        return base64.urlsafe_b64encode(hashlib.sha256(data).digest()).decode().rstrip("=")

    lines = [f"{name},sha256={digest(data)},{len(data)}\n" for name, data in sorted(files.items())]
    return "".join([*lines, f"{own_name},,\n"]).encode()


def write_zip(files: Files, path: Path) -> None:
    """Entries have a fixed time and order, so the same parts give the same bytes."""
    unfinished = path.with_suffix(".part")
    with zipfile.ZipFile(unfinished, "w") as archive:
        for name in sorted(files, key=lambda name: (".dist-info/" in name, name)):
            entry = zipfile.ZipInfo(name)
            entry.external_attr = (0o100755 if files[name][:4] == b"\x7fELF" else 0o100644) << 16
            archive.writestr(entry, files[name], zipfile.ZIP_DEFLATED)
    unfinished.rename(path)


def main(parts: Path, version: str, folder: Path) -> None:
    glibc = platform.libc_ver()[1].replace(".", "_")
    tag = f"py3-none-manylinux_{glibc}_{platform.machine()}"
    data, info = f"libptx-{version}.data", f"libptx-{version}.dist-info"
    for_tools = borrowed_libraries(parts, "bin/*") | borrowed_libraries(parts, "lib/*/*.so.*")
    for_package = borrowed_libraries(parts, "package/*")
    files = {
        **read_folder(Path("python/libptx"), "**/*.py", "libptx"),
        "libptx/py.typed": b"",
        # No path from the package to the tools holds for every way to install, so each of the two
        # has the libraries that it needs.
        **read_folder(parts / "package", "*", "libptx/lib"),
        **copies(for_package, "libptx/lib"),
        **read_folder(parts / "bin", "*", f"{data}/scripts"),
        **read_folder(parts / "lib", "**/*", f"{data}/data/lib"),
        **copies(for_tools, f"{data}/data/lib/ptx-tools"),
        **licences(for_tools | for_package, f"{info}/licenses"),
        f"{info}/METADATA": (parts / "METADATA").read_bytes(),
        f"{info}/WHEEL": ("Wheel-Version: 1.0\nGenerator: libptx\nRoot-Is-Purelib: false\n"
                          f"Tag: {tag}\n").encode(),
    }
    files[f"{info}/RECORD"] = record(files, f"{info}/RECORD")
    wheel = folder / f"libptx-{version}-{tag}.whl"
    write_zip(files, wheel)
    print(wheel)


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve(), sys.argv[2], Path(sys.argv[3]))
