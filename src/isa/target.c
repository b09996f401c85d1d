#include "isa/target.h"

#include <stdio.h>
#include <string.h>

static const isa_version versions[] = {
    10, 11, 12, 13, 14, 15, 20, 21, 22, 23, 30, 31, 32, 40, 41, 42, 43, 50, 51, 60, 61, 62, 63, 64,
    65, 70, 71, 72, 73, 74, 75, 76, 77, 78, 80, 81, 82, 83, 84, 85, 86, 87, 88, 90, 91, 92, 93, 94,
};

typedef struct {
    isa_target target;
    isa_version since;
    bool undocumented;
} known_target;

/* clang-format off */
#define SM(number, since) {{number, ISA_BASELINE}, since, false}
#define SM_F(number, since) {{number, ISA_FAMILY}, since, false}
#define SM_A(number, since) {{number, ISA_ARCHITECTURE}, since, false}
#define UNDOCUMENTED(number, since) {{number, ISA_BASELINE}, since, true}

static const known_target targets[] = {
    SM(10, 10), SM(11, 10), SM(12, 12), SM(13, 12),
    SM(20, 20), UNDOCUMENTED(21, 20),
    SM(30, 30), SM(32, 40), SM(35, 31), SM(37, 41),
    SM(50, 40), SM(52, 41), SM(53, 42),
    SM(60, 50), SM(61, 50), SM(62, 50),
    SM(70, 51), SM(72, 61), SM(75, 63),
    SM(80, 70), UNDOCUMENTED(82, 62), SM(86, 71), SM(87, 74), SM(88, 90), SM(89, 78),
    SM(90, 78), SM_A(90, 80),
    SM(100, 86), SM_F(100, 88), SM_A(100, 86),
    SM(101, 86), SM_F(101, 88), SM_A(101, 86),
    SM(103, 88), SM_F(103, 88), SM_A(103, 88),
    SM(107, 94), SM_F(107, 94), SM_A(107, 94),
    SM(110, 90), SM_F(110, 90), SM_A(110, 90),
    SM(120, 87), SM_F(120, 88), SM_A(120, 87),
    SM(121, 88), SM_F(121, 88), SM_A(121, 88),
};
/* clang-format on */

enum {
    MAX_TARGET_DIGITS = 4
};

size_t isa_version_count(void)
{
    return sizeof versions / sizeof *versions;
}

isa_version isa_version_at(size_t index)
{
    return versions[index];
}

isa_version isa_version_newest(void)
{
    return versions[isa_version_count() - 1];
}

bool isa_version_is_known(isa_version version)
{
    for (size_t i = 0; i < isa_version_count(); i++)
        if (versions[i] == version)
            return true;
    return false;
}

static size_t prefix_length(const char *text, size_t length, const char *prefix)
{
    size_t size = strlen(prefix);

    return length > size && memcmp(text, prefix, size) == 0 ? size : 0;
}

bool isa_target_parse(const char *text, size_t length, isa_target *out)
{
    size_t first = prefix_length(text, length, "sm_") + prefix_length(text, length, "compute_");
    size_t at = first;
    isa_target target = {0, ISA_BASELINE};

    if (first == 0 || text[first] == '0')
        return false;
    while (at < length && at - first < MAX_TARGET_DIGITS && text[at] >= '0' && text[at] <= '9')
        target.number = (uint16_t)(target.number * 10 + (text[at++] - '0'));
    if (at < length && (text[at] == 'a' || text[at] == 'f'))
        target.kind = text[at++] == 'a' ? ISA_ARCHITECTURE : ISA_FAMILY;
    if (at < length || target.number == 0)
        return false;
    *out = target;
    return true;
}

isa_target_name isa_target_spell(isa_target target)
{
    static const char suffixes[][2] = {
        [ISA_BASELINE] = "", [ISA_FAMILY] = "f", [ISA_ARCHITECTURE] = "a"};
    isa_target_name name;

    (void)snprintf(name.text, sizeof name.text, "sm_%u%.1s", (unsigned)target.number,
                   suffixes[target.kind]);
    return name;
}

bool isa_target_equal(isa_target a, isa_target b)
{
    return a.number == b.number && a.kind == b.kind;
}

static const known_target *find_target(isa_target target)
{
    for (size_t i = 0; i < isa_target_count(); i++)
        if (isa_target_equal(targets[i].target, target))
            return &targets[i];
    return NULL;
}

isa_version isa_target_since(isa_target target)
{
    const known_target *known = find_target(target);

    return known ? known->since : 0;
}

bool isa_target_is_documented(isa_target target)
{
    const known_target *known = find_target(target);

    return known && !known->undocumented;
}

/* PTX 9.0 renamed sm_101 to sm_110. */
static unsigned current_number(isa_target target)
{
    return target.number == 101 ? 110 : target.number;
}

bool isa_target_includes(isa_target target, isa_target other)
{
    unsigned have = current_number(target);
    unsigned want = current_number(other);

    if (other.kind == ISA_BASELINE)
        return have >= want;
    if (other.kind == ISA_FAMILY)
        return target.kind != ISA_BASELINE && have / 10 == want / 10 && have >= want;
    return target.kind == ISA_ARCHITECTURE && have == want;
}

size_t isa_target_count(void)
{
    return sizeof targets / sizeof *targets;
}

isa_target isa_target_at(size_t index)
{
    return targets[index].target;
}
