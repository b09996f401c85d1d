#include "support/suggest.h"

#include <string.h>

enum {
    MAX_LIMIT = 8,
    BAND = 2 * MAX_LIMIT + 3
};

static unsigned least(unsigned a, unsigned b)
{
    return a < b ? a : b;
}

/* Only a band around the diagonal can stay within the limit: cell k of row i stands for the
 * prefixes a[0, i) and b[0, i + k - limit - 1). */
unsigned edit_distance(const char *a, size_t a_length, const char *b, size_t b_length,
                       unsigned limit)
{
    const unsigned far = limit + 1;
    unsigned rows[3][BAND];

    if (limit > MAX_LIMIT || a_length > b_length + limit || b_length > a_length + limit)
        return far;
    for (size_t i = 0; i <= a_length; i++) {
        unsigned *row = rows[i % 3], best = far;
        const unsigned *above = rows[(i + 2) % 3], *two_above = rows[(i + 1) % 3];

        row[0] = row[2 * limit + 2] = far;
        for (size_t k = 1; k <= 2 * limit + 1; k++) {
            const size_t j = i + k - far;
            if (i + k < far || j > b_length) {
                row[k] = far;
            } else if (i == 0 || j == 0) {
                row[k] = (unsigned)(i + j);
            } else {
                row[k] =
                    least(least(above[k + 1], row[k - 1]) + 1, above[k] + (a[i - 1] != b[j - 1]));
                if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                    row[k] = least(row[k], two_above[k] + 1);
            }
            best = least(best, row[k]);
        }
        if (best > limit)
            return far;
    }
    return least(rows[a_length % 3][b_length + far - a_length], far);
}

suggestion suggestion_for(const char *typo, size_t length)
{
    const unsigned limit = length < 5 ? 1 : length < 12 ? 2 : 3;

    return (suggestion){typo, length, limit, NULL};
}

bool suggestion_offer(suggestion *search, const char *candidate)
{
    const unsigned distance = edit_distance(search->typo, search->typo_length, candidate,
                                            strlen(candidate), search->limit);

    if (distance == 0 || distance > search->limit)
        return false;
    search->best = candidate;
    search->limit = distance - 1;
    return true;
}
