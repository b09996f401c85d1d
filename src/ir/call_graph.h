/* Who calls whom, and which of the module's variables and functions each one names. */
#ifndef PTX_IR_CALL_GRAPH_H
#define PTX_IR_CALL_GRAPH_H

#include "ir/program.h"
#include "support/graph.h"

/* The vertices are the ids of symbols. A call of an alias leads to the function that it stands for.
 * No edge is there twice. */
typedef struct ir_call_graph {
    /* To the functions that it calls by name, or through a `.calltargets` or an array of them. */
    digraph calls;
    map sites; /* from the two ends of such an edge to the node of its first call */
    /* From a function to the variables in memory that it names and does not itself declare, and to
     * the functions whose addresses it takes. From a variable to what its initialiser names. */
    digraph mentions;
    const bool *is_address_taken; /* of a function */
    /* From a function to the node of its first call through a `.callprototype`. That may reach any
     * function whose address is taken, in this module or another. */
    map open_calls;
} ir_call_graph;

/* Decodes every function, the first time that it is asked. */
const ir_call_graph *ir_call_graph_of(ir_program *program);

/* The function that an alias stands for; any other symbol itself. */
const symbol_entry *ir_without_alias(const ptx_symbols *table, const symbol_entry *function);

#endif
