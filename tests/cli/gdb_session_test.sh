#!/usr/bin/env bash
# ptx-run and a real gdb as two programs: starting, stopping and leaving; and core dumps.
# shellcheck source=gdb_harness.sh
source "$(dirname "$0")/gdb_harness.sh"

ROWS='--block=8 rows.ptx row_sums iota:f32:8x4 8 4 out:f32:8'

without_addresses() {
    sed -E 's/0x[0-9a-f]{8,}/ADDRESS/g'
}

# The first transcript of gdb's, from its first command on.
test_the_guide_shows_real_output() {
    need gdb
    fetch_programs
    awk '/^\$ ptx-run --gdb/ { inside = 1 } inside && /^```/ { exit } inside' \
        "$ROOT/docs/debugging.md" >shown
    has shown '(gdb) print'
    { printf 'set %s\n' 'width 0' 'trace-commands on' && sed -n 's/^(gdb) //p' shown; } >commands
    HOME=$PWD XDG_CONFIG_HOME=$PWD bash -c "$(sed -n 's/^\$ //p' shown)" <commands >out 2>&1
    sed -E 's/^(\(gdb\) )+\+/(gdb) /' out | sed -n '/^(gdb) [a-z]/,$p' | sed '/^(gdb) quit/,$d' |
        without_addresses >made
    sed -n '/^(gdb)/,$p' shown | without_addresses | same - made
}

test_gdb_gets_arguments_as_they_are() {
    local name=$'it\'s \\ a "$x"!.ptx'
    need gdb
    cp "$ROOT/tests/debug/plain.ptx" "$name"
    mkdir temporary
    echo continue | TMPDIR=$PWD/temporary ptx-run --gdb "$name" plain out:f32:1:- 0 >out 2>&1
    has out 'exited normally'
    rmdir temporary
}

test_a_finding_stops_in_its_thread() {
    debug '--block=2 plain.ptx racy' <<'END'
> continue
[race]
received signal SIGUSR1
st.shared.u32 [cell], %id;
> next
ret;
> continue
exited with code 01
END
    debug "$ROWS" <<'END'
> continue
thread (4,0,0)" received signal SIGSEGV
> next
in launch ()
> continue
exited with code 01
END
}

test_a_suppressed_finding_does_not_stop() {
    sed 's|\[cell\], %id;|& // ptx-lint: disable=race|' "$ROOT/tests/debug/plain.ptx" >quiet.ptx
    debug '--core=core --block=2 quiet.ptx racy' <<'END'
> continue
exited normally
END
    [[ ! -e core ]]
}

test_control_c_stops_a_kernel() {
    debug 'plain.ptx plain out:f32:1:- 4294967295' <<'END'
> shell (sleep 0.5; kill -INT $PPID) &
> continue
received signal SIGINT
> set var r1 = 0
> continue
exited normally
END
}

test_a_filter_picks_from_a_million_threads() {
    debug '--check=none --grid=64,64 --block=16,16 plain.ptx idle' <<'END'
> monitor filter block 3,62-63 thread *,9
Stopping in block (3,62-63,*) thread (*,9,*).
> monitor filter thread 5-
monitor filter off
> break idle
> continue
"block (3,62,0) thread (0,9,0)" hit
> continue
"block (3,62,0) thread (1,9,0)" hit
> monitor filter off
> condition 1 blockIdx.x == 63 && blockIdx.y == 63 && threadIdx.y == 15
> continue
"block (63,63,0) thread (0,15,0)" hit
> detach
detached
END
}

test_modules_come_and_go_with_their_processes() {
    fetch_programs
    ${CC:-cc} -I"$ROOT/src" -I"$ROOT/include" "$ROOT/tests/debug/host.c" -o host "$BUILD/lib/ptx-run/libcuda.so.1" \
        -Wl,--allow-shlib-undefined
    cat >both <<'END'
./host "$(cat plain.ptx)" "$(cat tour.ptx)" && ./host "$(cat plain.ptx)" && exit 7
END
    debug 'sh both' <<'END'
> break tour.cu:62 if threadIdx.x == 1
pending
> break idle
> continue
mov.u32 %block, %ctaid.x;
> continue
hit Breakpoint 1, other
> print extra[1]
= 100
> continue
hit Breakpoint 2, idle
> continue
exited with code 07
END
}

test_gdb_is_kept_waiting_and_damage_is_refused() {
    fetch_programs
    # shellcheck disable=SC2016
    { printf '$?#00$?#3f' && sleep 0.8; } | run 137 ptx-run --gdb-stdio sleep 60
    has out '-+%Starting:#'
    empty err
}

test_a_program_without_kernels_is_explained() {
    debug true </dev/null
    has out 'ended without launching a kernel'
}

test_a_core_dump_is_written_at_a_finding_only() {
    fetch_programs
    run 0 ptx-run --core=core plain.ptx idle
    [[ ! -e core ]]
    # shellcheck disable=SC2086
    run 1 ptx-run --core=missing/core $ROWS
    has err 'no core dump was written'
    run 1 ptx-run --core=core --block=2 plain.ptx racy
    has err "wrote the core dump $(pwd -P)/core"
    [[ $(head -c 4 core) == $'\x7fELF' ]]
}

test_cuda_gdb_opens_a_core_dump() {
    need cuda-gdb
    fetch_programs
    # shellcheck disable=SC2086
    run 1 ptx-run --core=core $ROWS
    converse cuda-gdb 'target cudacore core' <<'END'
> backtrace
row=4, column=0) at rows.cu:10
rows.cu:20
> print m.cells[31] + m.rows
= 39
> up
> print row
= 4
> print m.columns
= 4
> cuda thread 7
> print index
= 56
END
    run 1 ptx-run --core=core --block=4 --shared=16 tour.ptx other out:s32:3
    converse cuda-gdb 'target cudacore core' <<'END'
> print before[2] + extra[1]
= 101
END
}

test_cuda_gdb_shows_no_wrong_values_in_a_recursion() {
    need cuda-gdb nvcc
    echo '__device__ int down(int *p, int n) { return n ? down(p, n - 1) + n : p[n + 9]; }
        extern "C" __global__ void k(int *p) { *p = down(p, 2); }' >down.cu
    nvcc -G -ptx down.cu
    run 1 ptx-run --core=core down.ptx k zeros:s32:1
    converse cuda-gdb 'target cudacore core' <<'END'
> print n
= 0
> up
> print n
<optimized out>
> frame 3
k<<<(1,1,1),(1,1,1)>>> (p=0x
END
}

run_tests
