#include "verdicts.h"

#include <string.h>

enum {
    SEEDS = 4
};

static bool says(const ptx_run_finding *finding, const char *text)
{
    return strstr(finding->message, text) ||
           (finding->next_note && strstr(finding->next_note->message, text));
}

void assert_verdict(const verdict *expected, ptx_run_kind kind, const char *outside,
                    uint32_t cluster)
{
    for (uint32_t seed = 0; seed < SEEDS; seed++) {
        rig *it = rig_new(&(ptx_run_device_options){.seed = seed, .jobs = 1 + seed / 3}, outside,
                          expected->body);
        const uint32_t rest = cluster != 0;
        const ptx_status status =
            rig_launch_with(it, (ptx_run_launch_options){.grid = {expected->blocks, 1, 1},
                                                         .block = {expected->threads, 1, 1},
                                                         .cluster = {cluster, rest, rest}});
        const ptx_run_finding *first = ptx_run_finding_at(it->device, 0);

        if (expected->finding)
            ck_assert_msg(first && first->kind == kind && says(first, expected->finding),
                          "%s, seed %u: %s", expected->name, seed,
                          first ? first->message : "missed");
        else
            ck_assert_msg(!first && status == PTX_OK, "%s, seed %u: %s", expected->name, seed,
                          first ? first->message : ptx_run_device_error(it->device));
        rig_free(it);
    }
}
