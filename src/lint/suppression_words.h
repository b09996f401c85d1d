/* The words that `ptx-lint:` comments list, whatever they name. */
#ifndef PTX_LINT_SUPPRESSION_WORDS_H
#define PTX_LINT_SUPPRESSION_WORDS_H

#include "support/source.h"

typedef struct suppression_word {
    ptx_span span;
    size_t comment; /* its index */
    /* The lines that it is for, which may be one. Both are 0 for the whole file. */
    uint32_t own_line, next_line;
    bool is_stray; /* it stands where `disable=` should, and is for no line */
} suppression_word;

typedef VECTOR(suppression_word) suppression_words;

/* Of the recorded comments of the text, in order. */
suppression_words suppression_words_of(arena *memory, const source *input);

#endif
