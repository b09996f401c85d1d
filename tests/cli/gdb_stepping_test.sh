#!/usr/bin/env bash
# A real gdb on kernels under ptx-run: breakpoints, steps and variables.
# shellcheck source=gdb_harness.sh
source "$(dirname "$0")/gdb_harness.sh"

test_steps_stay_in_their_thread_and_change_no_result() {
    debug "$TOUR" <<'END'
> break tour
> continue
Thread 1 "block (0,0,0) thread (0,0,0)" hit Breakpoint 1, tour (out=0x
tour.cu:37
> next 4
__syncthreads();
> next 2
43	    for (
> print sum
= 31.5
> step 2
weigh (from=0x
> step 2
square (v=0) at tour.cu:12
> backtrace
#0  square (v=0) at tour.cu:12
#1  weigh (from=0x
rounds=2) at tour.cu:44
> finish
> finish
tour.cu:44
> advance 47
> next
48	    Pair p
> print next
= 10
> next 7
in launch ()
> next
Thread 1 "block (0,0,0) thread (0,0,0)" stopped
> delete
> continue
exited normally
END
    # shellcheck disable=SC2086
    has out "$(ptx-run $TOUR)"
}

test_every_kind_of_variable_is_read_and_written() {
    debug "$TOUR" <<'END'
> break tour.cu:19 if threadIdx.x == 37 && blockIdx.x == 1 && k == 1
> continue
"block (1,0,0) thread (37,0,0)" hit Breakpoint 1
> print weight
= 2
> print *from@3
= {37, 11, 20}
> print weights
= {1, 2, 3, 4}
> print total
= 3
> print chosen
<weigh(int const*, int)>
> print threadIdx
= {x = 37, y = 0, z = 0}
> print {blockDim.x, gridDim.x, blockIdx.x, (unsigned)warpSize}
= {64, 2, 1, 32}
> print *(int *)0
Cannot access memory
> jump 18
Could not write register
> set var weight = 0.25
> up
> print {id, round, rounds, digits[1], extra[5]}
= {37, 1, 2, 11, -5}
> print tile[3] + out[0]
= 44
> set var digits[0] = 2
> set var tile[3] = 8
> set var sum = 1000
> down
> finish
Value returned is $10 = 1
> thread 4
> print threadIdx.x
= 3
> delete
> break 54 if id == 37
> continue
> print {sum, tile[3]}
= {1001, 8}
> print common[2]
= 20
END
}

test_finish_shows_results_of_every_class() {
    debug "$TOUR" <<'END'
> monitor filter block 0 thread 40
> break pair
> break wide
> break depth if n == 1
> continue
> finish
= {real = 40.5, whole = -40}
> continue
> finish
= {parts = {1, 2, 3, 4, 5, 41}}
> continue
> backtrace
#2  0x
in depth (n=3)
> finish
depth (n=2)
Value returned is $3 = 1
END
}

test_no_thread_misses_a_breakpoint() {
    debug 'tour.ptx tour --block=32 --shared=256 out:f32:32:- 1' <<'END'
> break 41
> break 25
> break 51
> ignore 1 99
> ignore 2 99
> ignore 3 99
> break 43 if tile[id] > 15.2
> continue
thread (31,0,0)" hit Breakpoint 4
> continue
exited normally
END
    has out "$(ptx-run tour.ptx tour --block=32 --shared=256 out:f32:32:- 1)"
    debug 'tour.ptx tour --block=32 --shared=256 out:f32:32 1' <<'END'
> break 41
> break 25
> ignore 1 99
> ignore 2 99
> continue
> info breakpoints 1
already hit 32 times
> info breakpoints 2
already hit 32 times
END
}

test_watchpoints_see_registers_and_all_memory() {
    debug "$TOUR" <<'END'
> tbreak 44 if id == 2
> continue
> set $out = out
> watch sum
> continue
Old value = 31.5
New value = 35.5
> delete
> watch digits[1]
> continue
thread (2,0,0)
New value = 11
> delete
> watch common[20]
> continue
thread (20,0,0)
New value = 200
> delete
> watch -location $out[70]
> rwatch weights[1]
> continue
Value = 2
> delete 6
> continue
block (1,0,0) thread (6,0,0)
New value = 210.5
END
}

test_one_watchpoint_does_not_delay_another() {
    debug "$TOUR" <<'END'
> tbreak 18
> continue
> set $line_19 = $pc + 8 * 16
> watch k
> watch weight
> watch from
> continue
New value = 1
> print $pc == $line_19
= true
> continue
Watchpoint 3 deleted
END
}

test_line_information_is_enough_for_inlined_frames() {
    debug "${TOUR/tour.ptx/tour-lineinfo.ptx}" <<'END'
> break square if threadIdx.x == 3
> continue
tour.cu:12
> backtrace
#0  square
weigh
tour_param_1=2) at tour.cu:44
END
}

test_ptx_is_stepped_by_its_own_lines() {
    debug 'plain.ptx plain --block=8 out:f32:8:- 2' <<'END'
> break plain.ptx:27 if r0 == 5 && !p
> continue
spins=2) at
@%p bra again;
> print r2
= 3
> print table
= {5, 6, 7}
> step 3
halve (whole=5)
> monitor registers
PTX line 10: mul.f32 %half, %whole, 0f3F000000;
%whole     .f32   0x40a00000         5
> set var whole = 100
> next 2
ld.param.u64
> info locals
f1 = 50
cell = 0
> continue
0 0.5 1 1.5 2 50 3 3.5
END
}

test_dies_without_variables_are_replaced() {
    cp "$CORPUS/triton-vector-add.ptx" .
    debug 'triton-vector-add.ptx vector_add --block=128 iota:f32:100 iota:f32:100 out:f32:100 100 0 0' <<'END'
> break vector_add
> continue
vector_add_param_3=100
.py:
END
}

test_clang_is_understood() {
    cp "$CORPUS/clang-stencil-debug.ptx" "$CORPUS/src/stencil.cu" .
    debug 'clang-stencil-debug.ptx smooth --block=8 iota:f32:8 8 1' <<'END'
> break neighbour if threadIdx.x == 0
> continue
neighbour (index=-1, size=8, edge=WRAP)
> backtrace
#1  smooth (row=0x
> delete
> finish
> next
> print {tile[7], weights[1], sum}
= {7, 0.5, 1.75}
END
}

run_tests
