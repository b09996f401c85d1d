#include "cuda/runtime/registry.h"

#include <pthread.h>
#include <search.h>
#include <stdlib.h>

typedef enum symbol_kind {
    SYMBOL_KERNEL,
    SYMBOL_VARIABLE,
    SYMBOL_MANAGED /* its key is where the host keeps its address */
} symbol_kind;

typedef struct symbol {
    void *key;
    symbol_kind kind;
    const char *name;
    cudart_binary *binary;
    cuda_function *function; /* once it has been asked for */
    struct symbol *next;
} symbol;

struct cudart_binary {
    const void *image;
    cuda_module *library;
    cuda_status failure; /* of its load, which is not tried again */
    bool has_managed;
    symbol *symbols;
    cudart_binary *next;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static cudart_binary *binaries;
static void *by_key;

static int compare_keys(const void *a, const void *b)
{
    const cuda_address left = address_of(((const symbol *)a)->key);
    const cuda_address right = address_of(((const symbol *)b)->key);

    return (left > right) - (left < right);
}

static symbol *symbol_of(const void *key)
{
    symbol **found = tfind(&(symbol){.key = pointer_to(address_of(key))}, &by_key, compare_keys);

    return found ? *found : NULL;
}

static cuda_status load(cudart_binary *binary)
{
    if (binary->library || binary->failure != STATUS_OK)
        return binary->failure;
    binary->failure =
        cuLibraryLoadData(&binary->library, binary->image, NULL, NULL, 0, NULL, NULL, 0);
    for (const symbol *each = binary->symbols; binary->library && each; each = each->next) {
        if (each->kind == SYMBOL_MANAGED)
            cuModuleGetGlobal_v2(each->key, NULL, binary->library, each->name);
    }
    return binary->failure;
}

static void unload(cudart_binary *binary)
{
    if (binary->library)
        cuModuleUnload(binary->library);
    binary->library = NULL;
    for (symbol *each = binary->symbols; each; each = each->next)
        each->function = NULL;
}

static cuda_status unlock(cuda_status status)
{
    pthread_mutex_unlock(&lock);
    return status;
}

static cuda_status find_function(const void *key, cuda_function **out)
{
    symbol *kernel = symbol_of(key);

    if (!kernel) {
        REQUIRE_OR(cuKernelGetFunction(out, pointer_to(address_of(key))) == STATUS_OK,
                   INVALID_DEVICE_FUNCTION);
        return STATUS_OK;
    }
    TRY(load(kernel->binary));
    if (!kernel->function)
        cuModuleGetFunction(&kernel->function, kernel->binary->library, kernel->name);
    *out = kernel->function;
    return *out ? STATUS_OK : STATUS_INVALID_DEVICE_FUNCTION;
}

cuda_status function_of(const void *key, cuda_function **out)
{
    REQUIRE(out);
    pthread_mutex_lock(&lock);
    return unlock(find_function(key, out));
}

void *key_of(cuda_function *function)
{
    void *key = function;

    pthread_mutex_lock(&lock);
    for (const cudart_binary *binary = binaries; binary; binary = binary->next) {
        for (const symbol *each = binary->symbols; each; each = each->next)
            key = each->function == function ? each->key : key;
    }
    unlock(STATUS_OK);
    return key;
}

static cuda_status find_variable(const void *key, cuda_address *address, size_t *size)
{
    const symbol *variable = symbol_of(key);

    /* The host names a managed variable by its real address. */
    for (const cudart_binary *binary = binaries; !variable && binary; binary = binary->next) {
        for (const symbol *each = binary->symbols; binary->has_managed && each; each = each->next) {
            if (key && each->kind == SYMBOL_MANAGED && *(void **)each->key == key)
                variable = each;
        }
    }
    REQUIRE_OR(variable && variable->kind != SYMBOL_KERNEL, INVALID_SYMBOL);
    TRY(load(variable->binary));
    REQUIRE_OR(cuModuleGetGlobal_v2(address, size, variable->binary->library, variable->name) ==
                   STATUS_OK,
               INVALID_SYMBOL);
    return STATUS_OK;
}

cuda_status variable_of(const void *key, cuda_address *address, size_t *size)
{
    REQUIRE(address || size);
    pthread_mutex_lock(&lock);
    return unlock(find_variable(key, address, size));
}

void registry_reset(void)
{
    pthread_mutex_lock(&lock);
    for (cudart_binary *binary = binaries; binary; binary = binary->next) {
        if (!binary->has_managed)
            unload(binary);
    }
    unlock(STATUS_OK);
}

/* Registering cannot fail. Without memory a name stays unknown, and its use is an error. A
 * template's instance may be registered by several binaries, of which the first counts. */
static void add_symbol(cudart_binary *binary, symbol given)
{
    symbol *added = binary ? malloc(sizeof *added) : NULL;

    if (!added)
        return;
    pthread_mutex_lock(&lock);
    *added = (symbol){given.key, given.kind, given.name, binary, NULL, binary->symbols};
    binary->symbols = added;
    binary->has_managed |= given.kind == SYMBOL_MANAGED;
    tsearch(added, &by_key, compare_keys);
    unlock(STATUS_OK);
}

/* NOLINTBEGIN(bugprone-reserved-identifier): crt/host_runtime.h declares these. We leave out the
 * parameters after the name, which the PTX makes needless. */

cudart_binary *__cudaRegisterFatBinary(const void *image)
{
    cudart_binary *binary = malloc(sizeof *binary);

    pthread_mutex_lock(&lock);
    if (binary) {
        *binary = (cudart_binary){.image = image, .next = binaries};
        binaries = binary;
    }
    unlock(STATUS_OK);
    return binary;
}

void __cudaRegisterFatBinaryEnd(cudart_binary *binary)
{
    (void)binary;
}

void __cudaUnregisterFatBinary(cudart_binary *binary)
{
    cudart_binary **link = &binaries;

    pthread_mutex_lock(&lock);
    while (*link && *link != binary)
        link = &(*link)->next;
    if (*link) {
        *link = binary->next;
        unload(binary);
        for (symbol *each; (each = binary->symbols); free(each)) {
            binary->symbols = each->next;
            if (symbol_of(each->key) == each)
                tdelete(each, &by_key, compare_keys);
        }
        free(binary);
    }
    unlock(STATUS_OK);
}

void __cudaRegisterFunction(cudart_binary *binary, void *stub, const void *unused, const char *name)
{
    (void)unused;
    add_symbol(binary, (symbol){stub, SYMBOL_KERNEL, .name = name});
}

void __cudaRegisterVar(cudart_binary *binary, void *shadow, const void *unused, const char *name)
{
    (void)unused;
    add_symbol(binary, (symbol){shadow, SYMBOL_VARIABLE, .name = name});
}

void __cudaRegisterManagedVar(cudart_binary *binary, void **pointer, const void *unused,
                              const char *name)
{
    (void)unused;
    add_symbol(binary, (symbol){pointer, SYMBOL_MANAGED, .name = name});
}

/* Called before the host first touches a managed variable. */
char __cudaInitModule(cudart_binary *binary)
{
    if (!binary || runtime_end(runtime_begin()) != STATUS_OK)
        return false;
    pthread_mutex_lock(&lock);
    return (char)(runtime_end(unlock(load(binary))) == STATUS_OK);
}

/* The caller keeps the handle for good, so it is one that outlasts a reset: the stub's address. */
cuda_status __cudaGetKernel(const void **handle, const void *stub)
{
    *handle = stub;
    return STATUS_OK;
}

/* NOLINTEND(bugprone-reserved-identifier) */
