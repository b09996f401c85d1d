/* Taking out of a name what a compiler put there to tell one translation unit from another. */
#include <ptx/diff.h>
#include <stdlib.h>
#include <string.h>

static const char digits[] = "0123456789", hex_digits[] = "0123456789abcdef";

enum {
    HASH_LENGTH = 8,
    MAX_LENGTH_DIGITS = 4,
    MAX_TAIL = 64
};

static const char *after(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0 ? text + strlen(prefix) : NULL;
}

/* The end of `4_k_cu_`: a length, and that many characters between underscores. Else NULL. */
static const char *after_counted(const char *text)
{
    const size_t width = strspn(text, digits);

    if (width == 0 || width > MAX_LENGTH_DIGITS || text[width] != '_')
        return NULL;
    const size_t length = strtoul(text, NULL, 10);
    text += width + 1;
    return strnlen(text, length) == length && text[length] == '_' ? text + length + 1 : NULL;
}

/* nvcc calls a unit `_9a76563c_4_k_cu_main`: by a hash of its path, which early releases lack, its
 * file name, and a symbol or another hash. Returns where that last part starts, or NULL. */
static const char *after_file_name(const char *unit)
{
    unit += *unit == '_';
    const bool has_hash = strspn(unit, hex_digits) == HASH_LENGTH && unit[HASH_LENGTH] == '_';

    return after_counted(has_hash ? unit + HASH_LENGTH + 1 : unit);
}

/* If `text` starts with a mangled namespace such as `33_INTERNAL_9a76563c_4_k_cu_main`, returns its
 * end and sets `*stable` to what stands for it. */
static const char *after_unit_namespace(const char *text, const char **stable)
{
    size_t width = 0, length = 0;

    for (; width < MAX_LENGTH_DIGITS && text[width] >= '0' && text[width] <= '9'; width++)
        length = length * 10 + (size_t)(text[width] - '0');
    if (width == 0 || *text == '0')
        return NULL;
    const char *name = text + width, *unnamed = after(name, "_GLOBAL__N_");
    const char *unit = unnamed ? unnamed : after(name, "_INTERNAL");
    const char *tail = unit ? after_file_name(unit) : NULL;

    /* The name before may end in a digit, as in `3__441_GLOBAL__N_`. A length that took that in
     * would leave a tail of hundreds of characters. */
    if (!tail || strnlen(name, length) < length || name + length < tail ||
        name + length - tail > MAX_TAIL)
        return NULL;
    *stable = unnamed ? "12_GLOBAL__N_1" : "9_INTERNAL";
    return name + length;
}

/* With relocatable device code, clang ends a private name in `__intern__be7b5edda0839134`. */
static bool is_clang_suffix(const char *text)
{
    const char *intern = after(text, "__intern__");
    const char *hash = intern ? intern : after(text, "__static__");

    return hash && strspn(hash, hex_digits) >= HASH_LENGTH &&
           hash[strspn(hash, "0123456789abcdef_")] == '\0';
}

void ptx_stable_name(const char *name, char *out)
{
    /* With relocatable device code, nvcc starts a private name with the unit and its length. */
    const char *unit = after(name, "__nv_static_"), *own = unit ? after_counted(unit) : NULL;

    for (name = own ? own : name; *name && !is_clang_suffix(name);) {
        const char *stable, *end = after_unit_namespace(name, &stable);

        if (end) {
            out = stpcpy(out, stable);
            name = end;
        } else {
            *out++ = *name++;
        }
    }
    *out = '\0';
}
