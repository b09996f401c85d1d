/* The breakpoints and watchpoints that gdb has set. */
#ifndef PTX_RUN_GDB_POINTS_H
#define PTX_RUN_GDB_POINTS_H

#include "tools/ptx-run/gdb/state.h"

/* Answers what follows a `Z` or a `z`. */
void answer_point_request(gdb_stub *stub, const char *request, bool is_set, FILE *reply);

/* Those that start in that range. */
void remove_points(gdb_stub *stub, uint64_t start, uint64_t size);

/* NULL if there is none at that address. */
const stop_point *breakpoint_at(const gdb_stub *stub, uint64_t address);
const stop_point *watchpoint_at(const gdb_stub *stub, uint64_t address);

/* The breakpoint at which the thread stands, if its condition holds; else NULL. */
const stop_point *breakpoint_hit(const gdb_stub *stub, ptx_run_thread thread);

/* Whether it watches what each thread has one of: a register, or local memory. */
bool is_private_watch(const stop_point *point);

/* A watchpoint on a register whose record has changed since the last call; else NULL. A variable
 * can move between registers, so it is for gdb to see whether its value has changed. */
const stop_point *register_watch_hit(gdb_stub *stub);

#endif
