#include "tools/ptx-lint/identity.h"

#include <stdlib.h>
#include <string.h>

#include "tools/common/demangle.h"

hash numbered_within(hash_table *earlier, hash key, hash place)
{
    return hash_number(key, (*hash_table_slot(earlier, hash_number(key, place)))++);
}

static hash hash_source(hash so_far, source_line line)
{
    so_far = hash_text(so_far, line.file ? source_file_path(line.file) : NULL);
    return hash_number(hash_number(so_far, line.position.line), line.position.column);
}

/* Instances and unrolled copies come through the same calls, with sizes and offsets of their own.
 */
static hash key_by_calls(const finding *found)
{
    hash key = found->says.loose;

    for (size_t level = 0; level < found->source_count; level++)
        key = hash_source(key, finding_source(found, level));
    return key;
}

/* A function has the same fault wherever it is inlined, unless its callers are at fault. Then the
 * numbers differ, or the lines that the notes are about. */
static hash key_by_line(const finding *found)
{
    if (!found->rule)
        return hash_source(found->says.strict, finding_source(found, 0));

    hash key = hash_source(found->says.strict, found->head.source);

    for (size_t index = 0; index < found->note_count - found->source_count; index++)
        key = hash_source(key, found->notes[index].source);
    return key;
}

/* Without a line, the numbers are all that tells two kernels of one name apart. But they vary among
 * a template's instances, and the checker's with the architecture. */
hash key_by_function(const finding *found)
{
    char *name = demangled_without_parameters(found->symbol ? found->symbol : "");
    const hash key =
        strchr(name, '<')
            ? hash_qualified_name(found->says.loose, name, strlen(name))
            : hash_text(found->rule ? found->says.strict : found->says.loose, found->symbol);

    free(name);
    return key;
}

static bool is_generated(const finding *found)
{
    return found->module->label || (found->symbol && strcmp(found->symbol, found->function) != 0);
}

identity identity_of(const finding *found, hash_table *earlier)
{
    identity made = {0};

    if (found->source_count > 0) {
        /* Copies are on separate lines of PTX. */
        made.keys[made.key_count++] =
            numbered_within(earlier, key_by_calls(found), found->head.start.line);
        made.keys[made.key_count++] =
            numbered_within(earlier, key_by_line(found), found->head.start.line);
    } else if (is_generated(found)) {
        made.keys[made.key_count++] =
            numbered_within(earlier, key_by_function(found), hash_text(0, found->symbol));
    }
    /* A warning must not hide the error that another `.ptx-lint` makes of it. */
    for (size_t index = 0; index < made.key_count; index++)
        made.keys[index] = hash_number(made.keys[index], finding_severity(found));
    return made;
}
