#!/usr/bin/env bash
# Usage: deb.sh ROOT VERSION FOLDER
# Turns an installation under ROOT into a Debian package in FOLDER.
set -euo pipefail
umask 022

root=$(realpath "$1") version=$2 folder=$3
docs=$root/usr/share/doc/libptx
# A package must give an address. The project has none, so whoever hands one out sets these.
maintainer="${DEBFULLNAME:-the libptx authors} <${DEBEMAIL:-libptx@example.org}>"
tools=("$root"/usr/bin/*)
libraries=("$root"/usr/lib/*/*.so."$version")
stand_ins=("$root"/usr/lib/ptx-run/{*.so.*,libredirect.so})

strip --strip-unneeded "${tools[@]}" "${libraries[@]}" "${stand_ins[@]}"
strip --strip-debug --enable-deterministic-archives "$root"/usr/lib/*/*.a
gzip -9n "$root"/usr/share/man/man1/*.1
install -D -m 644 LICENSE "$docs/copyright"
install -D -m 644 -t "$docs/docs" docs/*.md
install -D -m 644 -t "$docs/examples" examples/*.c examples/*.ptx examples/*.py
install -m 644 -t "$docs" ./*.md

# Links lead to where the package has their files. Those to files that it lacks become text.
sed -i -E -e 's|\]\(LICENSE\)|](copyright)|g' -e 's|\]\(((\.\./)?include/)|](../../../\1|g' \
    -e 's#\[([^]]*)\]\((\.\./)?(src|tests|bench|mk|packaging|\.[a-z])[^)]*\)#\1#g' \
    "$docs"/*.md "$docs"/docs/*.md

gzip -9n >"$docs/changelog.gz" <<END
libptx ($version) unstable; urgency=medium

  * CHANGELOG.md, in this folder, lists the changes.

 -- $maintainer  $(date -uR -d "@${SOURCE_DATE_EPOCH:-$(date +%s)}")
END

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
depends=$(cd "$work" && dpkg-shlibdeps -O -xlibptx "${tools[@]}" "${libraries[@]}" "${stand_ins[@]}")

cat >"$root/DEBIAN/control" <<END
Package: libptx
Version: $version
Architecture: $(dpkg --print-architecture)
Maintainer: $maintainer
Installed-Size: $(du -sk "$root/usr" | cut -f1)
Depends: ${depends#*=}
Suggests: libelf-dev, libiberty-dev, liblz4-dev, libzstd-dev
Section: devel
Priority: optional
Description: formatter, checker and libraries for NVIDIA's PTX
 ptxfmt, ptx-lint, ptx-link, ptx-lsp, ptx-elf and ptx-inspect, with the libraries and headers of
 libptx. They need no GPU and no CUDA toolkit.
END
dpkg-deb --root-owner-group --build "$root" "$folder"
