#!/usr/bin/env bash
# Usage: deb.sh ROOT VERSION FOLDER
# Turns an installation under ROOT into a Debian package in FOLDER.
set -euo pipefail
umask 022

root=$(realpath "$1") version=$2 folder=$3
tools=("$root"/usr/bin/*)
libraries=("$root"/usr/lib/*/*.so."$version")

strip --strip-unneeded "${tools[@]}" "${libraries[@]}"
strip --strip-debug --enable-deterministic-archives "$root"/usr/lib/*/*.a
gzip -9n "$root"/usr/share/man/man1/*.1
install -D -m 644 LICENSE "$root/usr/share/doc/libptx/copyright"
install -D -m 644 -t "$root/usr/share/doc/libptx/docs" docs/*.md
install -D -m 644 -t "$root/usr/share/doc/libptx/examples" examples/*.c
install -m 644 README.md "$root/usr/share/doc/libptx"

mkdir "$root/DEBIAN"
echo "activate-noawait ldconfig" >"$root/DEBIAN/triggers"
for library in "${libraries[@]}"; do
    readelf -d "$library" | sed -nE "s/.*soname: \[(.*)\.so\.(.*)\]/\1 \2 libptx (>= $version)/p"
done >"$root/DEBIAN/shlibs"

# dpkg-shlibdeps insists on running in a source package.
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir "$work/debian"
touch "$work/debian/control"
depends=$(cd "$work" && dpkg-shlibdeps -O -xlibptx "${tools[@]}" "${libraries[@]}")

cat >"$root/DEBIAN/control" <<END
Package: libptx
Version: $version
Architecture: $(dpkg --print-architecture)
Maintainer: the libptx authors
Installed-Size: $(du -sk "$root/usr" | cut -f1)
Depends: ${depends#*=}
Suggests: libdwarf-dev, libelf-dev, libiberty-dev
Section: devel
Priority: optional
Description: formatter, checker and libraries for NVIDIA's PTX
 ptxfmt, ptx-lint, ptx-elf and ptx-inspect, with the libraries and headers of
 libptx. They need no GPU and no CUDA toolkit.
END
dpkg-deb --root-owner-group --build "$root" "$folder"
