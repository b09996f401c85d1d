#!/usr/bin/env bash
# What the tools take as input: binaries, listings, folders, and the names of functions.
# shellcheck source=harness.sh
. "$(dirname "$0")/harness.sh"
# shellcheck source=containers.sh
. "$(dirname "$0")/containers.sh"

# faulty_object OUTPUT
faulty_object() {
    printf '%s' "$OVERRUN_PTX" >overrun
    mkdir -p "$(dirname "$1")"
    object_of "$1" overrun
}

# invalid NAME FILE: an object or a PTX file whose error mentions NAME.
invalid() {
    printf '%s.entry k() { %s; }\n' "$HEADER" "$1" >text
    mkdir -p "$(dirname "$2")"
    if [[ $2 == *.ptx ]]; then mv text "$2"; else object_of "$2" text; fi
}

# errors_are NAME...
errors_are() {
    grep ': error: ' out | grep -oE '\bno_[a-z]+' | same <(printf '%s\n' "$@") -
}

test_each_kind_of_container_is_read() {
    local file
    faulty_object k.o
    host_object host.o
    mkdir lib
    ar rcs libk.a host.o k.o
    ar rcsT lib/thin.a host.o k.o
    ${CC:-cc} -shared -o libk.so k.o
    ${CC:-cc} -o program host.o k.o
    objcopy -O binary -j .nv_fatbin k.o k.fatbin
    for file in k.o libk.so program k.fatbin 'libk.a(k.o)' 'lib/thin.a(../k.o)'; do
        run 1 ptx-lint --deny=correctness "${file%(*}"
        has out "$file:sm_90:5:"
    done
    run 1 ptx-lint --deny=correctness <(cat libk.a)
    has out '(k.o):sm_90:5:'
    run 1 ptx-lint --deny=correctness - <k.o
    has out '<stdin>:sm_90:5:'
}

test_modules_for_one_architecture_have_different_names() {
    invalid no_first a.ptx
    invalid no_second b.ptx
    object_of k.o a.ptx b.ptx
    run 1 ptx-lint k.o
    grep -q '^k.o:sm_90:4:.*no_first' out
    grep -q '^k.o:sm_90#2:4:.*no_second' out
}

# heading KIND
heading() {
    printf '\nFatbin %s code:\n================\narch = sm_90\ncode version = [9,0]\n\n' "$1"
}

test_a_listing_keeps_its_own_line_numbers() {
    local name file
    for name in no_first no_second; do
        invalid $name k.ptx
        printf '\nmember /build/libk.a:%s.o:\n' $name
        heading elf && heading ptx && cat k.ptx
    done >listing
    { printf '\xef\xbb\xbf' && sed 's/$/\r/' listing && printf '\0'; } >windows
    for file in listing windows; do
        run 1 ptx-lint $file
        errors_are no_first no_second
        has out "$file:18:"
        has out "$file:36:"
    done
}

test_a_listing_whose_lines_end_in_cr_is_known_as_one() {
    { heading ptx && printf '// a comment\n%s' "$OVERRUN_PTX"; } | tr '\n' '\r' >listing
    run 1 ptx-lint listing
    has out 'lines end in CR alone'
}

test_a_named_file_without_ptx_says_why() {
    host_object host.o
    touch empty.ptx
    printf '// nothing\n/* here */\n' >comments.ptx
    heading elf >listing
    fatbin_assembly comments.ptx | sed 's/^.short 1, 0x101/.short 8, 0x101/' >lto.s
    ${CC:-cc} -c lto.s
    run 1 ptx-lint host.o empty.ptx comments.ptx listing lto.o
    has err 'host.o: holds no PTX: it has no device code'
    has err 'empty.ptx: holds no PTX: it is empty'
    has err 'comments.ptx: holds no PTX: it has only comments'
    has err 'listing: holds no PTX: the listing has none'
    has err 'lto.o: holds no PTX: its device code is already compiled; build it with -lineinfo'
}

test_an_object_without_ptx_fails_beside_those_that_have_it() {
    mkdir build
    printf '%s.entry k() { ret; }\n' "$HEADER" >k.ptx
    object_of build/k.o k.ptx
    host_object build/host.o
    fatbin_assembly k.ptx | sed 's/^.short 1, 0x101/.short 8, 0x101/' >lto.s
    ${CC:-cc} -c lto.s -o build/lto.o
    run 1 ptx-lint build
    has err 'build/lto.o: holds no PTX: its device code is already compiled'
    run 0 ptx-lint --exclude=lto.o build
    ar rc libk.a build/*.o
    run 1 ptx-lint libk.a
    has err 'libk.a(lto.o): holds no PTX for 1 of its sources'
    [[ $(wc -l <err) == 1 ]]
    ${CC:-cc} -o program build/*.o
    run 1 ptx-lint program
    has err 'program: holds no PTX for 1 of its sources'
}

# As `clang --offload-new-driver -fgpu-rdc -c` lays them out. Usage: OBJECT ENTRIES TRIPLE...
offloading_object() {
    local triple
    {
        echo '.section .llvm.offloading,"e"'
        for triple in "${@:3}"; do
            echo ".long 0xad10ff10, 1; .quad 96, 0, 0; 1: .asciz \"$triple\"; .org 1b + 64"
        done
        echo ".section llvm_offload_entries,\"aw\"; .fill $2, 1, 0"
    } | ${CC:-cc} -c -x assembler - -o "$1"
}

test_kernels_that_clang_leaves_for_its_linker_fail_in_a_folder() {
    mkdir build
    printf '%s.entry k() { ret; }\n' "$HEADER" >build/k.ptx
    offloading_object build/host.o 0 nvptx64-nvidia-cuda
    offloading_object build/other.o 56 amdgcn-amd-amdhsa
    run 0 ptx-lint build
    offloading_object build/both.o 56 amdgcn-amd-amdhsa nvptx64-nvidia-cuda
    run 1 ptx-lint build
    has err 'build/both.o: holds no PTX: its device code is already compiled'
}

# It has cubins and no PTX, and only the pointer in its wrapper tells it from a source.
test_the_result_of_device_linking_needs_no_ptx() {
    local how
    printf '%s.entry k() { ret; }\n' "$HEADER" >k.ptx
    object_of k.o k.ptx
    host_object host.o
    compiled_object linked.o _Z1kv 2
    compiled_object real.o _Z4realv 1
    for how in -pie -no-pie -shared -r; do
        ${CC:-cc} $how -o whole k.o linked.o host.o
        run 0 ptx-lint whole
        ${CC:-cc} $how -o part k.o real.o linked.o real.o host.o
        run 1 ptx-lint part
        has err "part: holds no PTX for 2 of its sources, among them that of 'real'"
    done
}

test_only_objects_with_functions_of_their_own_need_ptx() {
    need nvcc
    local real=(nvcc -Xcompiler -fPIC -gencode 'arch=compute_80,code=sm_80')
    mkdir build
    echo '__global__ void k(int *out) { *out = 1; }' >k.cu
    echo 'int f() { return 1; }' >host.cu
    nvcc -Xcompiler -fPIC -arch=sm_80 -dc k.cu -o build/k.o
    "${real[@]}" -dlink build/k.o -o build/linked.o
    "${real[@]}" -c host.cu -o build/host.o
    "${real[@]}" -cubin k.cu -o build/k.cubin
    run 0 ptx-lint build
    "${real[@]}" -c k.cu -o build/real.o
    run 1 ptx-lint build
    has err 'build/real.o: holds no PTX'
    ${CC:-cc} -shared -o whole.so build/{k,linked,host}.o
    run 0 ptx-lint whole.so
    "${real[@]}" -Dk=j -c k.cu -o j.o
    ${CC:-cc} -shared -o part.so build/{k,linked,host}.o j.o
    run 1 ptx-lint part.so
    has err "part.so: holds no PTX for 1 of its sources, among them that of 'j'"
}

test_damage_fails_in_a_folder_too() {
    faulty_object build/k.o
    head -c 100 build/k.o >build/$'cut\e[31m.o'
    run 1 ptx-lint build
    has err 'offset 0x0: damaged'
    is_plain err
    has out '[out-of-bounds]'
}

test_a_folder_gives_what_holds_ptx_and_no_probes() {
    invalid no_object build/CMakeFiles/1.2.3.dir/k.o
    invalid no_suffix build/k
    invalid no_text build/t.ptx
    invalid no_probe build/CMakeFiles/3.25.1/CompilerIdCUDA/tmp/id.ptx
    invalid no_probe build/CMakeFiles/3.25.1/CMakeDetermineCompilerABI_CUDA.bin
    invalid no_scratch build/CMakeFiles/CMakeScratch/TryCompile-1/k.o
    invalid no_scratch build/CMakeFiles/CMakeTmp/k.o
    invalid no_hidden build/.cache/k.o
    invalid no_listing listed.ptx
    { heading ptx && cat listed.ptx; } >build/listing.txt
    heading elf >build/other.txt
    host_object build/host.o
    mkfifo build/pipe
    run 1 ptx-lint build
    errors_are no_object no_suffix no_listing no_text
    empty err
}

test_links_to_a_library_do_not_repeat_it() {
    faulty_object build/libk.so.1
    faulty_object elsewhere/j.o
    ln -s libk.so.1 build/libk.so
    ln -s ../elsewhere/j.o build/j.o
    run 0 ptx-inspect extract -o modules build
    ls modules >names
    [[ $(wc -l <names) == 2 ]]
    has names j.o
}

test_a_folder_with_nothing_to_check_fails_beside_others() {
    mkdir host
    host_object host/host.o
    faulty_object build/k.o
    run 2 ptx-lint build host
    has err 'host: found no *.ptx files and no binaries that hold PTX'
    run 2 ptxfmt --check build
    has err 'build: found no *.ptx files'
}

test_a_walk_that_fails_midway_is_an_error() {
    need strace
    strace -o /dev/null true || skip "strace cannot trace here"
    mkdir -p tree/a tree/b
    cp "$CORPUS/nvcc-reduce.ptx" tree/a
    cp "$CORPUS/nvcc-reduce.ptx" tree/b
    run 2 strace -o /dev/null -P "$PWD/tree/b" -e inject=getdents64:error=EIO ptx-lint tree
    has err 'cannot read tree/b: Input/output error'
}

test_patterns_exclude_whole_components() {
    mkdir vendor && cd vendor
    invalid no_vendor tree/vendor/k.o
    invalid no_vendored tree/vendored/k.o
    invalid no_generated tree/w/k.gen.ptx
    run 1 ptx-lint --exclude=vendor/ "$PWD/tree"
    errors_are no_vendored no_generated
    run 1 ptx-lint --exclude='*.gen.ptx' --exclude=./vendor --exclude=./tree/vendored tree
    errors_are no_vendor
    run 2 ptx-lint --exclude=tree tree
    has err 'other than what is excluded'
}

# selects PATTERN NAME...: which kernels of k.ptx it means.
selects() {
    run 0 ptx-inspect stats --format=json --only="$1" k.ptx
    jq -r '.functions[].name' out | same <(printf '%s\n' "${@:2}") -
}

test_a_function_is_named_in_any_spelling() {
    local one=_ZN2ns1kILi1EEEvPi two=_ZN2ns1kILi2EEEvii hidden=_ZN12_GLOBAL__N_11jEPi
    { echo "$HEADER" && printf '.entry %s() { ret; }\n' $one $two $hidden; } >k.ptx
    selects $one $one
    selects 'void ns::k<1>(int*)' $one
    selects 'ns::k<2>(int,int)' $two
    selects 'ns::k<2>' $two
    selects 'ns::k' $one $two
    selects 'ns::k<*>(int *)' $one
    selects 'ns::*' $one $two
    selects j $hidden
    selects '(anonymous namespace)::j(int*)' $hidden
}

# Each level of P<T, T> doubles the demangled name.
test_a_name_that_would_take_gigabytes_loses_its_parameters() {
    local digit name=_Z1k1PIiiE earlier=S0_
    for digit in {1..9} {A..Z}; do
        name+="S_I$earlier${earlier}E" earlier=S${digit}_
    done
    printf '%s.entry %s() { ret; }\n' "$HEADER" "$name" >k.ptx
    run 0 ptx-inspect stats --format=json k.ptx
    holds '[.. | .demangled? | strings] == ["k"]'
}

test_the_tools_load_only_the_libraries_that_they_use() {
    readelf -d "$BUILD/bin/ptxfmt" >out
    lacks out libelf
}

test_the_program_in_the_docs_prints_ptx() {
    local flags
    read -ra flags <<<"${CFLAGS:-} ${LDFLAGS:-}"
    awk '/^```/ { inside = $0 == "```c"; next } inside' "$ROOT/docs/binaries.md" >print.c
    ${CC:-cc} "${flags[@]}" -std=c99 -Wall -Werror -I"$ROOT/include" -o print print.c \
        -L"$BUILD/lib" -Wl,-rpath,"$BUILD/lib" -lptx-elf -lptx
    faulty_object k.o
    run 0 ./print k.o
    printf '// for sm_90\n%s' "$OVERRUN_PTX" | same - out
}

test_what_clang_embeds() {
    need clang
    local cuda=(clang -x cuda --cuda-gpu-arch=sm_70 --cuda-path=/nonexistent -nocudainc -nocudalib)
    printf '%s\n' 'extern "C" int cudaConfigureCall(int, int);' \
        '__attribute__((global)) void k(int *out) { asm("no_such;"); }' >k.cu
    "${cuda[@]}" --cuda-device-only -S -o k.ptx k.cu || skip "this clang makes no PTX"
    object_of packed.o k.ptx
    objcopy -O binary -j .nv_fatbin packed.o k.fatbin
    sed -i '1i extern "C" int cudaSetupArgument(void *, long, long), cudaLaunch(void *);' k.cu
    "${cuda[@]}" --cuda-host-only -Xclang -fcuda-include-gpubinary -Xclang k.fatbin -c k.cu
    run 1 ptx-lint k.o
    errors_are no_such
}

# Its relocatable code is compressed, and device linking adds a cubin that repeats the PTX.
test_what_nvcc_makes() {
    need nvcc
    mkdir build
    printf '%s' "$OVERRUN_CU" >k.cu
    nvcc -w -lineinfo -arch=sm_80 -rdc=true --compress-mode=speed -c -o build/k.o k.cu
    nvcc -arch=sm_80 -dlink -o build/linked.o build/k.o
    nvcc -w -lineinfo -arch=sm_80 -cubin k.cu
    run 1 ptx-lint --deny=correctness build
    [[ $(grep -c ': error: ' out) == 1 ]]
    has out k.cu:5
    run 1 ptx-lint --deny=correctness k.cubin
    has out k.cubin:sm_80:
    need cuobjdump
    cuobjdump -ptx build/k.o >listing
    run 1 ptx-lint --deny=correctness listing
    has out "listing:$(grep -n 'ld.volatile.shared' listing | cut -d: -f1):"
}

run_tests
