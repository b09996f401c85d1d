#!/usr/bin/env bash
# The CMake package's targets for the tools, and ptx_add_test().
# shellcheck source=harness.sh
. "$(dirname "$0")/harness.sh"
# shellcheck source=containers.sh
. "$(dirname "$0")/containers.sh"

export MAKEFLAGS=''

# project LANGUAGES: installs, and writes source/CMakeLists.txt, whose body is on standard input.
project() {
    need cmake ctest
    make -C "$ROOT" --assume-old=all BUILD="$BUILD" install PREFIX="$PWD/a prefix" >make.log
    mkdir -p source
    {
        printf '%s\n' 'cmake_minimum_required(VERSION 3.18)' "project(kernels $1)" \
            'find_package(ptx REQUIRED)'
        cat
    } >source/CMakeLists.txt
}

configure() {
    cmake -S source -B made -DCMAKE_PREFIX_PATH="$PWD/a prefix"
}

build() {
    run 0 configure
    run 0 cmake --build made
}

# verdicts TEST=VERDICT...: of all the tests, in order.
verdicts() {
    (cd made && ctest --output-on-failure) >out || true
    sed -nE 's/.*Test +#[0-9]+: ([^ ]+) [.* ]*(\w+).*/\1=\2/p' out >verdicts
    printf '%s\n' "$@" | same - verdicts
}

sources_with_kernels() {
    printf '%s' "$OVERRUN_PTX" >bad.ptx
    printf '%s' "${OVERRUN_PTX/+128/}" >good.ptx
    fatbin_assembly bad.ptx >source/bad.s
    fatbin_assembly good.ptx >source/good.s
    echo 'int main(void) { return 0; }' >source/host.c
}

test_each_tool_is_a_target() {
    project NONE <<'END'
foreach(tool ptxfmt ptx-lint ptx-inspect ptx-elf)
  add_custom_target(run-${tool} ALL COMMAND ptx::${tool} --version)
endforeach()
END
    build
    [[ $(grep -cE '^ptx[a-z-]+ [0-9]' out) == 4 ]]
}

test_faults_broken_limits_and_missing_ptx_fail() {
    project 'C ASM' <<'END'
enable_testing()
add_executable(good good.s host.c)
add_library(bad STATIC bad.s host.c)
add_library(objects OBJECT good.s host.c)
add_library(host SHARED host.c)
ptx_add_test(good LIMITS instructions=2)
ptx_add_test(bad LIMITS instructions=9 instructions=1)
ptx_add_test(bad NAME excused LINT_OPTIONS --disable=out-of-bounds)
ptx_add_test(objects)
ptx_add_test(host)
END
    sources_with_kernels
    build
    verdicts good.ptx-lint=Passed good.ptx-limits=Passed bad.ptx-lint=Failed bad.ptx-limits=Failed \
        excused.ptx-lint=Passed objects.ptx-lint=Passed host.ptx-lint=Failed
    has out '[out-of-bounds]'
    has out 'holds no PTX'
}

test_the_settings_beside_the_sources_apply() {
    project 'C ASM' <<'END'
enable_testing()
add_library(good STATIC good.s)
ptx_add_test(good)
END
    sources_with_kernels
    sed -i 's/ret;/.reg .b32 idle; ret;/' good.ptx
    echo --deny=unused-declaration >source/.ptx-lint
    build
    verdicts good.ptx-lint=Failed
    has out '[unused-declaration]'
}

test_a_test_that_ctest_would_not_see_is_refused() {
    project NONE <<<'ptx_add_test(any)'
    run 1 configure
    has err 'call enable_testing()'
}

test_a_project_built_by_nvcc() {
    need nvcc
    project CUDA <<'END'
enable_testing()
set(CMAKE_CUDA_ARCHITECTURES 80)
add_compile_options(-lineinfo)
add_library(bad STATIC bad.cu)
add_library(good OBJECT good.cu)
set_target_properties(good PROPERTIES CUDA_PTX_COMPILATION ON)
ptx_add_test(bad)
ptx_add_test(good LIMITS memory.local=0)
END
    printf '%s' "$OVERRUN_CU" >source/bad.cu
    printf '%s' "${OVERRUN_CU/)\[32/)[31}" >source/good.cu
    build
    verdicts bad.ptx-lint=Failed good.ptx-lint=Passed good.ptx-limits=Passed
    has out bad.cu:5
    run 1 ptx-lint --deny=correctness made
    [[ $(grep -c ': error: ' out) == 1 ]]
}

run_tests
