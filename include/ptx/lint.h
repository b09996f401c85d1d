/* Faults that ptxas lets through: the lint rules, and running them with the checker. */
#ifndef PTX_LINT_H
#define PTX_LINT_H

#include <ptx/check.h>

PTX_BEGIN_DECLARATIONS

/* Rules. They and their strings are static. */

typedef struct ptx_rule ptx_rule;

typedef enum ptx_rule_level {
    PTX_RULE_OFF = 0,
    PTX_RULE_WARN = 1, /* its findings are warnings */
    PTX_RULE_DENY = 2  /* its findings are errors */
} ptx_rule_level;

/* Rules of one group are adjacent. Indices may change between releases; names don't. */
PTX_API size_t ptx_rule_count(void);

/* NULL when `index` is past the end, or when no rule has the name. */
PTX_API const ptx_rule *ptx_rule_at(size_t index);
PTX_API const ptx_rule *ptx_rule_find(const char *name);

/* Such as "uninit-read", and "correctness". */
PTX_API const char *ptx_rule_name(const ptx_rule *rule);
PTX_API const char *ptx_rule_group(const ptx_rule *rule);

PTX_API ptx_rule_level ptx_rule_default_level(const ptx_rule *rule);

/* One line. */
PTX_API const char *ptx_rule_summary(const ptx_rule *rule);

/* Paragraphs of one line each, with an empty line between them and code in `backquotes`. */
PTX_API const char *ptx_rule_explanation(const ptx_rule *rule);

/* PTX with the fault, and the same put right. Each is a module without its header. */
PTX_API const char *ptx_rule_bad_example(const ptx_rule *rule);
PTX_API const char *ptx_rule_good_example(const ptx_rule *rule);

/* Choosing rules. A selector is the name of a rule, the name of a group, or "all". */

typedef struct ptx_rule_set ptx_rule_set;

/* Makes a set with each rule at its default level. `allocator` may be NULL. Fails with
 * PTX_ERROR_MEMORY. Release it with ptx_rule_set_free(). */
PTX_API ptx_status ptx_rule_set_new(const ptx_allocator *allocator, ptx_rule_set **out);

PTX_API void ptx_rule_set_free(ptx_rule_set *set);

/* Sets the level of the selected rules, and of no other. Fails with PTX_ERROR_NOT_FOUND, or with
 * PTX_ERROR_ARGUMENT for an unknown level. */
PTX_API ptx_status ptx_rule_set_change(ptx_rule_set *set, const char *selector,
                                       ptx_rule_level level);

PTX_API ptx_rule_level ptx_rule_set_level(const ptx_rule_set *set, const ptx_rule *rule);

/* The selector that `word` is a slip for, as a static string; NULL if none is near. */
PTX_API const char *ptx_rule_nearest_selector(const char *word);

/* Running */

/* Does what ptx_check() does, and adds the findings of the rules to the same list, in the order of
 * the text. NULL `rules` stands for the defaults. Findings do not count towards `max_errors`.
 *
 * Rules leave out a module with syntax errors, and the functions in which the checker finds errors.
 * They obey the module's `ptx-lint:` comments. The comments
 * that they see are those of the parsed text, whatever was edited since. */
PTX_API ptx_status ptx_lint(const ptx_module *module, const ptx_check_options *options,
                            const ptx_rule_set *rules, ptx_diagnostics **out, size_t *dropped);

/* The `ptx-lint:` comments of a source file, such as one that a `.file` names. */

typedef struct ptx_suppressions ptx_suppressions;

/* Finds the comments of C, and those that start with `#`. One with a mistake suppresses nothing.
 * `allocator` may be NULL. Fails with PTX_ERROR_MEMORY or PTX_ERROR_LIMIT. Release the result with
 * ptx_suppressions_free(); it may outlive the text. */
PTX_API ptx_status ptx_suppressions_read(const char *text, size_t length,
                                         const ptx_allocator *allocator, ptx_suppressions **out);

/* Whether one lists `word` for that line, which counts from 1, or for the whole file. Any word can
 * be listed. Ask about a rule's name, its group and "all" in turn. */
PTX_API bool ptx_suppressions_cover(const ptx_suppressions *suppressions, const char *word,
                                    uint32_t line);

PTX_API void ptx_suppressions_free(ptx_suppressions *suppressions);

PTX_END_DECLARATIONS

#endif
