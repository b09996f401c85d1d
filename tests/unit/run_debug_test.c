#include <stdio.h>
#include <string.h>

#include "../run/rig.h"

const char test_suite_name[] = "run_debug";

/* A client that counts events, and leaves the rest to the test. */
typedef struct client {
    rig *it;
    ptx_run_debugger *debugger;
    void (*react)(struct client *self, const ptx_run_event *event);
    unsigned counts[PTX_RUN_ALL_EVENTS];
    uint64_t address;
} client;

static void take_event(void *context, ptx_run_debugger *debugger, const ptx_run_event *event)
{
    client *self = context;

    ck_assert_ptr_eq(debugger, self->debugger);
    self->counts[event->kind]++;
    if (self->react)
        self->react(self, event);
}

static void attach(client *self, uint32_t events, const char *outside, const char *body)
{
    self->it = rig_new(NULL, outside, body);
    ck_assert_int_eq(
        ptx_run_debugger_new(self->it->device, events, take_event, self, &self->debugger), PTX_OK);
}

static void finish(client *self)
{
    ptx_run_debugger_free(self->debugger);
    rig_free(self->it);
}

static ptx_symbol symbol_named(const client *self, const char *name)
{
    const ptx_symbols *symbols = ptx_run_debug_symbols(self->it->module);
    const ptx_symbol inside =
        ptx_symbols_find(symbols, ptx_symbols_find(symbols, (ptx_symbol){0}, "k"), name);

    return inside.id ? inside : ptx_symbols_find(symbols, (ptx_symbol){0}, name);
}

static uint32_t register_of(const client *self, ptx_run_thread thread, const char *name)
{
    uint32_t value;

    ck_assert_int_eq(ptx_run_debug_read_register(self->debugger, thread, 0,
                                                 symbol_named(self, name), &value, sizeof value),
                     PTX_OK);
    return value;
}

static uint64_t first_address(const ptx_images *images, const char *function, uint32_t line)
{
    const void *bytes;
    uint32_t size;
    ptx_lookup *lookup;
    ptx_locations *found;

    ptx_images_get(images, &bytes, NULL, &size);
    ck_assert_int_eq(ptx_lookup_new(bytes, size, NULL, NULL, &lookup), PTX_OK);
    ck_assert_int_eq(function ? ptx_lookup_symbol(lookup, function, 0, &found)
                              : ptx_lookup_line(lookup, "k.cu", line, &found),
                     PTX_OK);

    const uint64_t address = ptx_location_address(ptx_locations_at(found, 0));

    ptx_locations_free(found);
    ptx_lookup_free(lookup);
    return address;
}

/* Line 1 is before the body, which says where line 2 starts. */
static void attach_with_breakpoint(client *self, const char *body)
{
    char text[1024];
    ptx_images *images;

    snprintf(text, sizeof text, ".loc 1 1 0\n mov.u32 %%r1, 0;\n%s", body);
    attach(self, PTX_RUN_ALL_EVENTS, ".file 1 \"k.cu\"\n.shared .u32 cell;", text);
    ck_assert_int_eq(ptx_run_debug_images(self->it->module, NULL, &images), PTX_OK);
    self->address = first_address(images, NULL, 2);
    ptx_images_free(images);
    ck_assert_int_eq(ptx_run_debug_break(self->debugger, self->address), PTX_OK);
}

static void check_images(client *self, const ptx_run_event *event)
{
    if (event->kind != PTX_RUN_EVENT_LOAD)
        return;
    ck_assert_uint_eq(event->size, ptx_images_size(event->images));
    ck_assert(memcmp(event->relocated, event->nonrelocated, event->size) != 0);
    self->address = first_address(event->images, "g", 0);
}

START_TEST(an_image_has_the_addresses_that_the_device_uses)
{
    static const char text[] = ".version 7.0\n.target sm_70\n.address_size 64\n"
                               ".func f() { ret; }\n.func g() { ret; }\n.global .u64 p = g;\n";
    client self = {.react = check_images};
    ptx_run_module *module;
    ptx_run_allocation pointer;
    ptx_run_debugger *second;

    attach(&self, PTX_RUN_EVENT_LOAD | PTX_RUN_EVENT_UNLOAD, "", "");
    ck_assert_int_eq(ptx_run_debugger_new(self.it->device, 0, take_event, NULL, &second),
                     PTX_ERROR_CONFLICT);
    ck_assert_int_eq(ptx_run_module_load(self.it->device, text, strlen(text), NULL, &module, NULL),
                     PTX_OK);
    ck_assert_int_eq(ptx_run_module_variable(module, "p", &pointer), PTX_OK);
    ck_assert_uint_eq(*(uint64_t *)pointer.bytes, self.address);
    ptx_run_module_unload(module);
    ck_assert_uint_eq(self.counts[PTX_RUN_EVENT_UNLOAD], 1);
    finish(&self);
}
END_TEST

static void change_register(client *self, const ptx_run_event *event)
{
    if (event->kind != PTX_RUN_EVENT_BREAKPOINT)
        return;

    const uint32_t value = 3 * register_of(self, event->thread, "%index");

    ck_assert_uint_eq(event->address, self->address);
    ck_assert_int_eq(ptx_run_debug_write_register(self->debugger, event->thread, 0,
                                                  symbol_named(self, "%r1"), &value, sizeof value),
                     PTX_OK);
}

START_TEST(each_thread_stops_once_at_a_breakpoint_though_it_waits_there)
{
    client self = {.react = change_register};

    attach_with_breakpoint(&self, "setp.eq.u32 %p0, %thread, 7; @%p0 bra out;\n"
                                  ".loc 1 2 0\n bar.sync 0; st.u32 [%mine], %r1; out: ret;");
    ck_assert_int_eq(rig_launch(self.it, 2, 40), PTX_OK);
    assert_words(self.it, 80, i % 40 == 7 ? 0 : 3 * i);
    ck_assert_uint_eq(self.counts[PTX_RUN_EVENT_BREAKPOINT], 78);
    ck_assert_uint_eq(self.counts[PTX_RUN_EVENT_START] + self.counts[PTX_RUN_EVENT_END], 2);
    ck_assert_int_eq(ptx_run_debug_unbreak(self.debugger, self.address), PTX_OK);
    ck_assert_int_eq(ptx_run_debug_unbreak(self.debugger, self.address), PTX_ERROR_NOT_FOUND);
    finish(&self);
}
END_TEST

static void step_lane_then_warp(client *self, const ptx_run_event *event)
{
    const ptx_run_thread lane = {0, 5}, other = {0, 6}, far = {0, 33};
    const unsigned steps = self->counts[PTX_RUN_EVENT_STEP];

    if (event->kind == PTX_RUN_EVENT_BREAKPOINT) {
        ptx_run_debug_unbreak(self->debugger, self->address);
        ck_assert_int_eq(ptx_run_debug_step(self->debugger, lane, PTX_RUN_STEP_LANE), PTX_OK);
    } else if (event->kind == PTX_RUN_EVENT_STEP) {
        ck_assert_uint_eq(register_of(self, lane, "%r1"), 1);
        ck_assert_uint_eq(register_of(self, (ptx_run_thread){0, 31}, "%r1"), steps - 1);
        ck_assert_int_eq(ptx_run_debug_thread(self->debugger, far, NULL), PTX_RUN_THREAD_READY);
        if (steps == 1)
            ptx_run_debug_step(self->debugger, other, PTX_RUN_STEP_WARP);
    }
}

START_TEST(a_step_moves_a_lane_or_its_warp)
{
    client self = {.react = step_lane_then_warp};

    attach_with_breakpoint(&self, ".loc 1 2 0\n add.u32 %r1, %r1, 1; add.u32 %r1, %r1, 1;");
    ck_assert_int_eq(rig_launch(self.it, 1, 64), PTX_OK);
    ck_assert_uint_eq(self.counts[PTX_RUN_EVENT_STEP], 2);
    finish(&self);
}
END_TEST

static void step_to_the_end(client *self, const ptx_run_event *event)
{
    if (event->kind == PTX_RUN_EVENT_BREAKPOINT)
        ptx_run_debug_unbreak(self->debugger, self->address);
    if (event->kind == PTX_RUN_EVENT_BREAKPOINT || event->kind == PTX_RUN_EVENT_STEP)
        ptx_run_debug_step(self->debugger, event->thread, PTX_RUN_STEP_LANE);
}

START_TEST(a_lane_that_steps_waits_for_those_that_it_needs)
{
    client self = {.react = step_to_the_end};

    attach_with_breakpoint(&self, ".loc 1 2 0\n add.u32 %r2, %thread, 1; activemask.b32 %r3;\n"
                                  "setp.eq.u32 %p0, %thread, 63; @%p0 atom.exch.b32 _, [cell], 1;\n"
                                  "spin: atom.add.u32 %r4, [cell], 0; setp.eq.u32 %p1, %r4, 0;\n"
                                  "@%p1 bra spin; bar.sync 0; st.u32 [%mine], %r3;");
    ck_assert_int_eq(rig_launch(self.it, 1, 64), PTX_OK);
    assert_words(self.it, 64, UINT32_MAX);
    ck_assert_uint_ge(self.counts[PTX_RUN_EVENT_STEP], 9);
    finish(&self);
}
END_TEST

static void step_alone(client *self, const ptx_run_event *event)
{
    if (event->kind == PTX_RUN_EVENT_BREAKPOINT)
        ptx_run_debug_step(self->debugger, event->thread, PTX_RUN_STEP_ALONE);
    ck_assert_int_eq(event->is_held, event->kind == PTX_RUN_EVENT_STEP);
}

START_TEST(a_lane_that_steps_alone_is_held_at_a_barrier)
{
    client self = {.react = step_alone};

    attach_with_breakpoint(&self, ".loc 1 2 0\n bar.sync 0;");
    ck_assert_int_eq(rig_launch(self.it, 1, 64), PTX_OK);
    ck_assert_uint_eq(self.counts[PTX_RUN_EVENT_STEP], 64);
    finish(&self);
}
END_TEST

static void check_watch(client *self, const ptx_run_event *event)
{
    ck_assert_uint_eq(event->thread.index, 9);
    ck_assert_uint_eq(self->it->words[9], 9);
}

START_TEST(a_watch_tells_who_wrote_its_bytes)
{
    client self = {.react = check_watch};

    attach(&self, PTX_RUN_EVENT_WATCH, "", "ld.u32 %r0, [%mine]; st.u32 [%mine], %thread;");
    ptx_run_debug_watch(self.debugger, (ptx_run_watch){self.it->address + 38, 1, .writes = true});
    ck_assert_int_eq(rig_launch(self.it, 1, 64), PTX_OK);
    ck_assert_uint_eq(self.counts[PTX_RUN_EVENT_WATCH], 1);
    finish(&self);
}
END_TEST

static void read_spaces(client *self, const ptx_run_event *event)
{
    static const char *const names[] = {"own", "cell", "fixed", "common"};
    const uint32_t expected[] = {event->thread.index, 2, 3, 4};
    uint64_t address;
    uint32_t value;

    ck_assert_uint_eq(event->thread.index, 17);
    ck_assert_int_eq(event->finding->kind, PTX_RUN_TRAP);
    for (size_t i = 0; i < 4; i++) {
        ck_assert_int_eq(ptx_run_debug_locate(self->debugger, event->thread, 0,
                                              symbol_named(self, names[i]), &address),
                         PTX_OK);
        ck_assert_int_eq(ptx_run_debug_read(self->debugger, event->thread, address, &value, 4),
                         PTX_OK);
        ck_assert_uint_eq(value, expected[i]);
        ck_assert_int_eq(ptx_run_debug_write(self->debugger, event->thread, address + 1, &value, 4),
                         PTX_ERROR_NOT_FOUND);
    }
    ck_assert_int_eq(ptx_run_debug_step(self->debugger, event->thread, PTX_RUN_STEP_LANE),
                     PTX_ERROR_ARGUMENT);
}

START_TEST(a_finding_shows_the_memory_of_its_thread)
{
    client self = {.react = read_spaces};

    attach(&self, PTX_RUN_EVENT_FINDING,
           ".shared .u32 cell; .const .u32 fixed = 3; .global .u32 common = 4;",
           ".local .u32 own; st.local.u32 [own], %thread; setp.eq.u32 %p0, %thread, 17;\n"
           "@%p0 st.shared.u32 [cell], 2; @%p0 trap;");
    ck_assert_int_eq(rig_launch(self.it, 1, 64), PTX_ERROR_FAULT);
    ck_assert_uint_eq(self.counts[PTX_RUN_EVENT_FINDING], 1);
    finish(&self);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, an_image_has_the_addresses_that_the_device_uses);
    tcase_add_test(tests, each_thread_stops_once_at_a_breakpoint_though_it_waits_there);
    tcase_add_test(tests, a_step_moves_a_lane_or_its_warp);
    tcase_add_test(tests, a_lane_that_steps_waits_for_those_that_it_needs);
    tcase_add_test(tests, a_lane_that_steps_alone_is_held_at_a_barrier);
    tcase_add_test(tests, a_watch_tells_who_wrote_its_bytes);
    tcase_add_test(tests, a_finding_shows_the_memory_of_its_thread);
}
