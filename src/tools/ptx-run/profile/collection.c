#include "tools/ptx-run/profile/collection.h"

#include <unistd.h>

#include "tools/common/counts/counts.h"

/* A function of the stack. The texts are the message's. */
typedef struct place {
    const char *function;
    code_line inner, outer;
    ptx_position in_ptx;
} place;

static void *allocate(collection *all, size_t size)
{
    return list_add(&all->build->memory, calloc(1, size));
}

/* The item with that key. A new one is zeroed, and added to `siblings`. */
static void *item_for(collection *all, hash key, size_t size, list *siblings)
{
    size_t *number = hash_table_slot(&all->numbers, key);

    if (*number == 0) {
        list_add(&all->known, list_add(siblings, allocate(all, size)));
        *number = all->known.count;
    }
    return all->known.items[*number - 1];
}

static code_line kept(collection *all, code_line line)
{
    list *memory = &all->build->memory;

    return (code_line){remember(memory, line.file), remember(memory, line.ptx), line.number};
}

static profiled_function *function_named(collection *all, const char *name, const char *path)
{
    profiled_function *function =
        item_for(all, hash_text(hash_text(0, path), name), sizeof *function, &all->functions);

    if (!function->name) {
        module_record *module = allocate(all, sizeof *module);

        module->name = module->label = module->path = remember(&all->build->memory, path);
        module->is_embedded = access(path, F_OK) != 0;
        function->name = remember(&all->build->memory, name);
        function->module = module;
    }
    return function;
}

static line_cost *add_cost(collection *all, profiled_function *owner, code_line line,
                           const profiled_function *callee, const uint64_t *counts)
{
    const size_t count = counter_count();
    const hash key = hash_number(hash_number((uintptr_t)owner, line.number), (uintptr_t)callee);
    line_cost *cost = item_for(all, hash_text(key, line.file),
                               sizeof *cost + count * sizeof *counts, &owner->lines);

    if (!cost->line.file)
        cost->line = kept(all, line);
    cost->callee = callee;
    for (size_t i = 0; i < count; i++)
        cost->counts[i] += counts[i];
    return cost;
}

static bool take_place(message *sent, const char *path, place *out)
{
    place_head head;

    if (!message_take(sent, &head, sizeof head))
        return false;
    out->function = message_take_text(sent);

    const char *inner = message_take_text(sent), *outer = message_take_text(sent);
    const code_line in_ptx = {path, message_take_text(sent), head.in_ptx.line};

    out->outer = *outer ? (code_line){outer, NULL, head.outer_line} : in_ptx;
    out->inner = *inner ? (code_line){inner, NULL, head.inner_line} : out->outer;
    out->in_ptx = head.in_ptx;
    return true;
}

static void note_start(collection *all, profiled_function *function, const place *at)
{
    if (!function->start.file)
        function->start = kept(all, at->outer);
    if (!function->record || function->record->position.line)
        return;
    function->record->position = at->in_ptx;
    function->record->source_path = function->start.ptx ? NULL : function->start.file;
    function->record->source_line = function->start.number;
}

static void take_cost(collection *all, message *sent, profiled_function *kernel,
                      const cost_head *head, uint64_t *counts)
{
    const profiled_function *callee = NULL;
    cost_value one;
    place at;

    memset(counts, 0, counter_count() * sizeof *counts);
    for (uint32_t i = 0; i < head->value_count && message_take(sent, &one, sizeof one); i++) {
        if (one.counter < counter_count())
            counts[one.counter] = one.value;
    }
    for (uint32_t i = 0; i < head->place_count && take_place(sent, kernel->module->path, &at);
         i++) {
        profiled_function *function = function_named(all, at.function, kernel->module->path);

        note_start(all, function, &at);
        if (all->lines == NO_LINES)
            add_cost(all, function, at.inner, callee, counts)->calls += i == 1 ? head->entries : 0;
        else if (all->lines == INNER_LINES && i == 0)
            add_cost(all, kernel, at.inner, NULL, counts);
        else if (all->lines == OUTER_LINES && i + 1 == head->place_count)
            add_cost(all, kernel, at.outer, NULL, counts);
        callee = function;
    }
}

static void add_launch(collection *all, profiled_function *kernel, launch_head head,
                       const uint64_t *counts)
{
    survey *build = all->build;
    profiled_launch *launch = list_add(&all->launches, allocate(all, sizeof *launch));

    *launch = (profiled_launch){kernel, head, list_add(&build->memory, counts_pack(counts))};
    if (!kernel->record) {
        kernel->totals = list_add(&build->memory, counts_new());
        kernel->record = record_add(&build->functions, &build->memory, kernel->name, true);
        kernel->record->module = kernel->module;
        kernel->record->file = kernel->module->path;
        kernel->record->is_selected = true;
    }
    kernel->was_stopped |= head.was_stopped != 0;
    for (size_t i = 0; i < counter_count(); i++)
        kernel->totals[i] += counts[i];
}

void collection_take(collection *into, message *sent)
{
    launch_head launch;
    cost_head cost;

    if (!message_take(sent, &launch, sizeof launch))
        return;

    const char *name = message_take_text(sent), *path = message_take_text(sent);
    uint64_t *counts = counts_new();

    if (message_take(sent, counts, counter_count() * sizeof *counts)) {
        profiled_function *kernel = function_named(into, name, path);

        add_launch(into, kernel, launch, counts);
        while (message_take(sent, &cost, sizeof cost))
            take_cost(into, sent, kernel, &cost, counts);
    }
    free(counts);
}

static int compare_lines(const void *left, const void *right)
{
    const line_cost *a = *(void *const *)left, *b = *(void *const *)right;
    const int order = strcmp(a->line.file, b->line.file);

    if (order != 0)
        return order;
    if (a->line.number != b->line.number)
        return a->line.number < b->line.number ? -1 : 1;
    return strcmp(a->callee ? a->callee->name : "", b->callee ? b->callee->name : "");
}

/* A kernel's title names its module only if that tells it from another. */
static bool has_namesakes(const collection *all)
{
    const list *records = &all->build->functions;
    hash_table seen = {0};
    bool has_any = false;

    for (size_t i = 0; i < records->count && !has_any; i++)
        has_any = (*hash_table_slot(
            &seen, hash_text(0, ((const function_record *)records->items[i])->name)))++;
    hash_table_free(&seen);
    return has_any;
}

void collection_finish(collection *all)
{
    for (size_t i = 0; i < all->functions.count; i++) {
        profiled_function *function = all->functions.items[i];

        if (function->lines.count > 0)
            qsort(function->lines.items, function->lines.count, sizeof(void *), compare_lines);
        if (function->record)
            function->record->counts = list_add(&all->build->memory, counts_pack(function->totals));
    }
    all->build->names_modules = has_namesakes(all);
}

void collection_free(collection *all)
{
    for (size_t i = 0; i < all->functions.count; i++)
        list_free(&((profiled_function *)all->functions.items[i])->lines);
    list_free(&all->launches);
    list_free(&all->functions);
    list_free(&all->known);
    hash_table_free(&all->numbers);
}
