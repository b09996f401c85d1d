#include "exec/checks/race/view.h"

#include <string.h>

enum {
    DIGIT_BITS = 3,
    BRANCHES = 1 << DIGIT_BITS
};

/* It never changes. Its branches are by a digit of the cluster's number; at height 1 they are
 * clocks. */
struct race_atlas {
    uint32_t users;
    union branch {
        race_atlas *atlas;
        race_clock *clock;
    } branches[BRANCHES];
};

race_views race_views_new(arena *memory, uint32_t agents, uint64_t clusters)
{
    race_views views = {.clocks = {.memory = memory, .agents = agents}, .height = 1};

    while (DIGIT_BITS * views.height < 32 && (clusters - 1) >> (DIGIT_BITS * views.height))
        views.height++;
    return views;
}

static unsigned digit(uint32_t cluster, unsigned height)
{
    return cluster >> (DIGIT_BITS * (height - 1)) & (BRANCHES - 1);
}

static race_atlas *share_atlas(race_atlas *atlas)
{
    if (atlas)
        atlas->users++;
    return atlas;
}

static race_atlas *new_atlas(race_views *views)
{
    race_atlas *atlas = race_take(views->clocks.memory, &views->spare_atlases, sizeof *atlas);

    *atlas = (race_atlas){.users = 1};
    return atlas;
}

/* NOLINTNEXTLINE(misc-no-recursion): the height bounds the depth. */
static void drop_atlas(race_views *views, race_atlas *atlas, unsigned height)
{
    if (!atlas || --atlas->users > 0)
        return;
    for (unsigned i = 0; i < BRANCHES; i++) {
        if (height > 1)
            drop_atlas(views, atlas->branches[i].atlas, height - 1);
        else
            race_drop_clock(&views->clocks, atlas->branches[i].clock);
    }
    race_give_back(&views->spare_atlases, atlas);
}

static bool are_equal(const race_atlas *a, const race_atlas *b)
{
    for (unsigned i = 0; i < BRANCHES; i++) {
        if (a->branches[i].atlas != b->branches[i].atlas)
            return false;
    }
    return true;
}

/* It is one of the two if that can be, so that they come to share their branches.
 * NOLINTNEXTLINE(misc-no-recursion): the height bounds the depth. */
static race_atlas *united(race_views *views, race_atlas *a, race_atlas *b, unsigned height)
{
    if (!a || !b || a == b)
        return share_atlas(a ? a : b);

    race_atlas *both = new_atlas(views);

    for (unsigned i = 0; i < BRANCHES; i++) {
        union branch *branch = &both->branches[i];

        if (height > 1) {
            branch->atlas = united(views, a->branches[i].atlas, b->branches[i].atlas, height - 1);
        } else {
            branch->clock = race_share_clock(a->branches[i].clock);
            race_join_clock(&views->clocks, &branch->clock, b->branches[i].clock);
        }
    }
    if (!are_equal(both, a) && !are_equal(both, b))
        return both;

    race_atlas *same = share_atlas(are_equal(both, b) ? b : a);

    drop_atlas(views, both, height);
    return same;
}

static void join_atlas(race_views *views, race_atlas **atlas, race_atlas *other)
{
    race_atlas *both = united(views, *atlas, other, views->height);

    drop_atlas(views, *atlas, views->height);
    *atlas = both;
}

race_view race_share(race_view view)
{
    return (race_view){race_share_clock(view.near), share_atlas(view.far)};
}

void race_forget(race_views *views, race_view *view)
{
    race_drop_clock(&views->clocks, view->near);
    drop_atlas(views, view->far, views->height);
    *view = (race_view){0};
}

void race_join(race_views *views, race_view *view, race_view other)
{
    race_join_clock(&views->clocks, &view->near, other.near);
    if (other.far && other.far != view->far)
        join_atlas(views, &view->far, other.far);
}

race_clock *race_clock_of(const race_views *views, race_view view, uint32_t cluster)
{
    const race_atlas *atlas = view.far;

    for (unsigned height = views->height; atlas && height > 1; height--)
        atlas = atlas->branches[digit(cluster, height)].atlas;
    return atlas ? atlas->branches[digit(cluster, 1)].clock : NULL;
}

void race_export(race_views *views, race_view *common, race_view view, uint32_t cluster)
{
    race_atlas *own = new_atlas(views), *leaf = own;

    for (unsigned height = views->height; height > 1; height--)
        leaf = leaf->branches[digit(cluster, height)].atlas = new_atlas(views);
    leaf->branches[digit(cluster, 1)].clock = race_share_clock(view.near);
    join_atlas(views, &common->far, view.far);
    join_atlas(views, &common->far, own);
    drop_atlas(views, own, views->height);
}
