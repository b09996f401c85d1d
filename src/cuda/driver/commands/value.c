/* The calls by which a stream writes a word of memory, or waits for one. */
#include "cuda/driver/order/stream.h"

enum {
    WAIT_FLUSH = 1 << 30,
    WRITE_WITHOUT_BARRIER = 1
};

static cuda_status submit(cuda_stream *stream, stream_signal signal)
{
    return stream_submit(stream, &(work){NODE_BATCH_MEM_OP, .signal = signal});
}

#define VALUE_CALLS(bits)                                                                          \
    cuda_status cuStreamWaitValue##bits##_v2(cuda_stream *stream, cuda_address address,            \
                                             uint##bits##_t value, unsigned flags)                 \
    {                                                                                              \
        const signal_kind kind = flags & ~(unsigned)WAIT_FLUSH;                                    \
        REQUIRE(kind <= SIGNAL_NOR);                                                               \
        return submit(stream, (stream_signal){kind, address, value, sizeof value});                \
    }                                                                                              \
    cuda_status cuStreamWriteValue##bits##_v2(cuda_stream *stream, cuda_address address,           \
                                              uint##bits##_t value, unsigned flags)                \
    {                                                                                              \
        REQUIRE(flags <= WRITE_WITHOUT_BARRIER);                                                   \
        return submit(stream, (stream_signal){SIGNAL_WRITE, address, value, sizeof value});        \
    }

VALUE_CALLS(32)
VALUE_CALLS(64)
