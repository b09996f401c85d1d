#include <ptx/isa.h>
#include <string.h>

#include "isa/special.h"
#include "support/arena.h"

static const struct {
    const char *name, *text;
} summaries[] = {
#define SUMMARY(name, text) {name, text},
#include "isa/description/summaries.def"
#undef SUMMARY
};

/* Special registers come in numbered series, whereas `vadd2` is no kind of `vadd`. */
static bool serves(const char *name, const char *text, size_t length)
{
    const size_t end = strlen(name);

    if (end > length || memcmp(name, text, end) != 0)
        return false;
    return end == length || text[end] == '.' ||
           (text[0] == '%' && text[end] >= '0' && text[end] <= '9');
}

const char *ptx_isa_summary(const char *text, size_t length)
{
    const char *best = NULL;
    size_t longest = 0;

    for (size_t i = 0; i < COUNT_OF(summaries); i++) {
        if (serves(summaries[i].name, text, length) && strlen(summaries[i].name) > longest) {
            longest = strlen(summaries[i].name);
            best = summaries[i].text;
        }
    }
    return best;
}

const char *ptx_isa_special_register_at(size_t index, const char **type, unsigned *vector_length)
{
    if (index >= isa_special_count())
        return NULL;

    const isa_special *special = isa_special_at(index);

    *type = isa_type_name((isa_type)special->type);
    *vector_length = special->vector_length ? special->vector_length : 1;
    return special->name;
}
