/* The properties that `has` clauses of the description state, and their values. Each list gives
 * both an enumeration and the words of the description; 0 is what holds where nothing is said. */
#ifndef PTX_ISA_PROPERTY_H
#define PTX_ISA_PROPERTY_H

/* clang-format off */

/* What an instruction does, for those that analyses follow. Its types say on what. */
#define ISA_OPERATIONS(X) \
    X(copy)            /* mov, which may also pack or unpack a vector */ \
    X(convert)         /* cvt */ \
    X(add) X(subtract) X(negate) \
    X(multiply)        /* a * b, plus c if there is one; of integers, the low half or all of it */ \
    X(multiply_high)   /* the same with the high half */ \
    X(divide) X(remainder) X(minimum) X(maximum) \
    X(and) X(or) X(xor) X(not) X(shift_left) X(shift_right) \
    X(extract)         /* bfe */ \
    X(compare)         /* setp */ \
    X(compare_to_number) /* set */ \
    X(select)          /* selp */ \
    X(select_by_sign)  /* slct */ \
    X(to_generic) X(from_generic) X(test_space) \
    X(map_to_peer)     /* mapa */ \
    X(load) X(store)   /* one scalar or vector, at once: ld and ldu; st */ \
    X(atomic)          /* atom and red */ \
    X(allocate)        /* alloca */ \
    X(shuffle_up) X(shuffle_down) X(shuffle_butterfly) X(shuffle_index) \
    X(barrier_arrive) X(barrier_wait) \
    X(barrier_sync)    /* arrives, then waits */ \
    X(mbarrier_init) X(mbarrier_invalidate) X(mbarrier_arrive) \
    X(mbarrier_init_fence) /* a fence that orders nothing but earlier mbarrier.init */ \
    X(register_fence)  /* wgmma.fence */ \
    X(set_register_count) /* setmaxnreg */ \
    X(tensor_memory_allocate) /* tcgen05.alloc */ \
    X(tensor_memory_free) /* tcgen05.dealloc */ \
    X(tensor_memory_release_fence) /* tcgen05.fence::before_thread_sync */

/* How a comparison or a lop3 joins its result with a predicate operand. */
#define ISA_COMBINERS(X) X(and) X(or) X(xor)

/* The ways in which two values can relate; the last is for a NaN. These are flags. */
#define ISA_OUTCOMES(X) X(less) X(equal) X(greater) X(unordered)

/* PTX ISA, "Memory Consistency Model". A weak operation has no scope. */
#define ISA_ORDERINGS(X) X(weak) X(relaxed) X(acquire) X(release) X(acq_rel) X(sc)
#define ISA_MEMORY_SCOPES(X) X(cta) X(cluster) X(gpu) X(sys) /* narrowest first */
#define ISA_PROXIES(X) X(async) X(tensormap) X(alias) X(texture) X(surface) X(readonly) X(fabric)

/* The kinds of asynchronous operation, by what tells a thread that one is complete. */
#define ISA_COMPLETIONS(X) \
    X(copy_group)      /* cp.async.wait_group and its like */ \
    X(bulk_group)      /* cp.async.bulk.wait_group */ \
    X(mbarrier)        /* the end of a phase of the instruction's mbarrier */ \
    X(wgmma_group)     /* wgmma.wait_group */ \
    X(tcgen05_load)    /* tcgen05.wait::ld */ \
    X(tcgen05_store)   /* tcgen05.wait::st */ \
    X(tcgen05_commit)  /* the mbarrier of a later tcgen05.commit */ \
    X(fabric)          /* its mbarrier, once it is submitted; fabric.wait covers its reads */ \
    X(cta_exit)        /* nothing before the end of the CTA */

/* The threads that must execute an instruction together. */
#define ISA_PARTICIPANTS(X) \
    X(active_lanes)    /* whichever lanes of the warp happen to be there */ \
    X(member_mask)     /* the lanes in that operand */ \
    X(warp) \
    X(warp_pair)       /* one warp in each CTA of a pair */ \
    X(warpgroup) \
    X(cta)             /* all its threads, or as many as a thread count says */ \
    X(cluster)

/* What an operand is for. */
#define ISA_PURPOSES(X) \
    X(member_mask) X(barrier_id) X(thread_count) \
    X(lane_clamp)      /* operand c of shfl */ \
    X(pending_groups)  /* how many of the latest groups a wait leaves in flight; 0 if absent */ \
    X(mbarrier)        /* the address of an mbarrier object */ \
    X(arrival_count) \
    X(transaction_bytes) \
    X(row_stride)      /* elements from one row of a matrix in memory to the next */ \
    X(column_count)    /* of tensor memory */ \
    X(tensor_map)      /* the address of one */ \
    X(matrix_descriptor) /* shared memory is read through it */ \
    X(cta_mask)        /* the CTAs of the cluster that a multicast reaches */

/* How a result varies among the threads that execute the instruction together, whatever its
 * operands hold. */
#define ISA_SPREADS(X) \
    X(uniform)         /* all get one value */ \
    X(one_lane)        /* true in exactly one lane */

/* X(name, how its value is written): the fields of isa_spelling, and of isa_operand and its
 * isa_access, that the description sets. spelling.h says what each means. */
#define ISA_SPELLING_PROPERTIES(X) \
    X(operation, OPERATION) X(clamps, FLAG) X(outcomes, OUTCOMES) X(combiner, COMBINER) \
    X(ordering, ORDERING) X(scope, SCOPE) X(fenced_proxy, PROXY) X(fenced_space, SPACE) \
    X(issues, COMPLETION) X(commits, COMPLETION) X(signals, COMPLETION) X(waits, COMPLETION) \
    X(waits_for_reads_only, FLAG) X(participants, PARTICIPANTS)
#define ISA_OPERAND_PROPERTIES(X) \
    X(purpose, PURPOSE) X(spread, SPREAD) X(bytes, BYTES) X(size_operand, OPERAND) \
    X(partial, FLAG) X(alignment, NUMBER) X(alignment_operand, OPERAND) X(lanes, NUMBER) \
    X(rows, NUMBER) X(row_bytes, NUMBER) X(completion, COMPLETION) X(proxy, PROXY)

#define X(name, kind) ISA_PROPERTY_##name,
typedef enum { ISA_SPELLING_PROPERTIES(X) ISA_OPERAND_PROPERTIES(X) } isa_property;
#undef X

#define X(name) ISA_OPERATION_##name,
typedef enum { ISA_OPERATION_NONE, ISA_OPERATIONS(X) } isa_operation;
#undef X

#define X(name) ISA_COMBINER_##name,
typedef enum { ISA_COMBINER_NONE, ISA_COMBINERS(X) } isa_combiner;
#undef X

#define X(name) ISA_OUTCOME_INDEX_##name,
enum { ISA_OUTCOMES(X) };
#undef X

#define X(name) ISA_OUTCOME_##name = 1 << ISA_OUTCOME_INDEX_##name,
typedef enum { ISA_OUTCOMES(X) } isa_outcome;
#undef X

#define X(name) ISA_ORDERING_##name,
typedef enum { ISA_ORDERING_NONE, ISA_ORDERINGS(X) } isa_ordering;
#undef X

#define X(name) ISA_SCOPE_##name,
typedef enum { ISA_SCOPE_NONE, ISA_MEMORY_SCOPES(X) } isa_memory_scope;
#undef X

#define X(name) ISA_PROXY_##name,
typedef enum { ISA_PROXY_GENERIC, ISA_PROXIES(X) } isa_proxy;
#undef X

#define X(name) ISA_COMPLETION_##name,
typedef enum { ISA_COMPLETION_NONE, ISA_COMPLETIONS(X) } isa_completion;
#undef X

#define X(name) ISA_PARTICIPANTS_##name,
typedef enum { ISA_PARTICIPANTS_NONE, ISA_PARTICIPANTS(X) } isa_participants;
#undef X

#define X(name) ISA_PURPOSE_##name,
typedef enum { ISA_PURPOSE_NONE, ISA_PURPOSES(X) } isa_purpose;
#undef X

#define X(name) ISA_SPREAD_##name,
typedef enum { ISA_SPREAD_NONE, ISA_SPREADS(X) } isa_spread;
#undef X

/* clang-format on */

#endif
