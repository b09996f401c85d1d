#!/usr/bin/env bash
# What `make install` gives a user, from outside the tree.
# shellcheck source=harness.sh
. "$(dirname "$0")/harness.sh"

read -ra FLAGS <<<"${CFLAGS:-} ${LDFLAGS:-}"

# Other tests are using the build, so nothing in it may be remade.
make_here() {
    MAKEFLAGS='' make -C "$ROOT" --assume-old=all BUILD="$BUILD" "$@" >make.log
}

install_with_examples() {
    make_here install PREFIX="$PWD/prefix"
    export PKG_CONFIG_PATH=$PWD/prefix/lib/pkgconfig
    cp "$ROOT"/examples/*.c .
}

# run_examples FOLDER: each example's program must succeed and print something.
run_examples() {
    local source arguments
    for source in *.c; do
        arguments=()
        if grep -q 'Usage: .* FILE' "$source"; then arguments=("$CORPUS/nvcc-reduce.ptx"); fi
        run 0 "$1/${source%.c}" "${arguments[@]}"
        [[ -s out ]] || fail "$source printed nothing"
    done
}

# build_examples [--static]
build_examples() {
    local source package
    read -ra package <<<"$(pkg-config "$@" --cflags --libs ptx-elf ptx-run)"
    for source in *.c; do
        ${CC:-cc} "${FLAGS[@]}" -o "${source%.c}" "$source" "${package[@]}"
    done
}

# build_examples_with_cmake PREFIX TARGETS
build_examples_with_cmake() {
    cat >CMakeLists.txt <<END
cmake_minimum_required(VERSION 3.13)
project(examples C)
find_package(ptx 0.1 REQUIRED)
file(GLOB sources *.c)
foreach(source \${sources})
  get_filename_component(name \${source} NAME_WE)
  add_executable(\${name} \${source})
  target_link_libraries(\${name} $2)
endforeach()
END
    run 0 cmake -S . -B made -DCMAKE_PREFIX_PATH="$1"
    MAKEFLAGS='' run 0 cmake --build made
}

# The long options in a tool's help.
options_of() {
    "$1" --help | grep -oE -- '--[a-z][a-z-]+' | sort -u
}

test_examples_build_by_pkg_config() {
    install_with_examples
    build_examples
    LD_LIBRARY_PATH=$PWD/prefix/lib run_examples .
}

test_examples_link_to_the_archives_by_pkg_config() {
    install_with_examples
    rm prefix/lib/*.so*
    build_examples --static
    run_examples .
}

test_examples_build_by_cmake_after_the_prefix_moves() {
    need cmake
    install_with_examples
    mv prefix moved
    build_examples_with_cmake "$PWD/moved" 'ptx::elf ptx::run'
    run_examples made
}

test_examples_link_to_the_archives_by_cmake() {
    need cmake
    install_with_examples
    rm prefix/lib/*.so*
    build_examples_with_cmake "$PWD/prefix" 'ptx::elf_static ptx::run_static'
    run_examples made
}

test_installed_tools_run() {
    local tool
    make_here install PREFIX="$PWD/a prefix"
    for tool in ptxfmt ptx-lint ptx-lsp ptx-elf ptx-inspect ptx-run; do
        run 0 "a prefix/bin/$tool" --version
        has out "$tool $(PKG_CONFIG_PATH="$PWD/a prefix/lib/pkgconfig" pkg-config --modversion ptx)"
    done
}

# The linker drops libptx from a program that calls only libptx-elf.
test_libptx_elf_finds_libptx_in_a_private_prefix() {
    make_here install PREFIX="$PWD/prefix"
    printf '#include <ptx/binary.h>\nint main(void) { return ptx_is_binary("", 0); }\n' >only.c
    ${CC:-cc} "${FLAGS[@]}" -Iprefix/include -o only only.c -Lprefix/lib -lptx-elf \
        -Wl,--enable-new-dtags,-rpath,"$PWD/prefix/lib"
    run 0 env -u LD_LIBRARY_PATH ./only
}

# shellcheck disable=SC2088 # the shell must not expand them
test_a_tilde_means_the_home_folder() {
    HOME=$PWD make_here install PREFIX='~/a b' MANDIR='~/manuals'
    [[ -x 'a b/bin/ptx-lint' && -f manuals/man1/ptx-lint.1 && ! -e $ROOT/'~' ]]
    has 'a b/lib/pkgconfig/ptx.pc' "prefix=$PWD/a b"
    run 2 make_here install PREFIX='~no-such-user/x'
    has err 'names no home folder'
}

test_the_package_has_no_dead_links_and_no_lintian_errors() {
    local page link
    need dpkg-deb dpkg-shlibdeps
    make_here deb RELEASE="$PWD"
    dpkg-deb -x libptx_*.deb unpacked
    for page in "$ROOT"/*.md; do [[ -s unpacked/usr/share/doc/libptx/${page##*/} ]]; done
    grep -roE --include='*.md' '\]\([^):# ]+[)#]' unpacked >links
    while IFS=: read -r page link; do
        [[ -e ${page%/*}/${link:2:-1} ]] || fail "$page links to ${link:2:-1}"
    done <links
    need lintian
    run 0 lintian --fail-on error libptx_*.deb
}

test_destdir_is_not_recorded() {
    make_here install DESTDIR="$PWD/stage" PREFIX=/opt/ptx
    has stage/opt/ptx/lib/pkgconfig/ptx.pc prefix=/opt/ptx
    if grep -rlF "$PWD" stage; then fail "these name the staging folder"; fi
    [[ -z $(find stage -xtype l) ]]
}

test_uninstall_removes_all_and_only_what_was_installed() {
    mkdir -p prefix/lib
    touch prefix/lib/libother.so
    make_here install PREFIX="$PWD/prefix"
    make_here uninstall PREFIX="$PWD/prefix"
    find prefix -not -type d >left
    echo prefix/lib/libother.so | same - left
}

test_manuals_know_every_option() {
    local tool option
    make_here install PREFIX="$PWD"
    for tool in $(cd bin && echo *); do
        sed 's/\\-/-/g' "share/man/man1/$tool.1" >"$tool.1"
        for option in $(options_of "$tool"); do has "$tool.1" "$option"; done
    done
}

test_the_tarball_needs_neither_re2c_nor_bison() {
    need re2c bison
    make_here dist RELEASE="$PWD"
    tar -xf libptx-*.tar.gz
    (cd "$ROOT" && ls ./*.md) | same - <(cd libptx-*/ && ls ./*.md)
    MAKEFLAGS='' run 0 make -C libptx-*/ --dry-run BUILD=build RE2C=no-re2c BISON=no-bison all
    lacks out no-re2c
    lacks out no-bison
    MAKEFLAGS='' run 0 make -C libptx-*/ BUILD=build CFLAGS=-O0 RE2C=false BISON=false \
        build/obj/generated/lexer/scanner.o build/obj/generated/parser/grammar.o
}

run_tests
