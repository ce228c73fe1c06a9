/* What a bench executable says in cargo-criterion's protocol. Criterion's connection.rs defines it,
 * and cargo/driver.rs adds two messages.
 */
#ifndef CRITGATE_HARNESS_MESSAGE_H
#define CRITGATE_HARNESS_MESSAGE_H

#include "engine/benchmark.h"

enum message_kind {
    MESSAGE_OTHER,          /* needs nothing of the runner */
    MESSAGE_SKIPPING,       /* a benchmark that the filter leaves out */
    MESSAGE_BEGINNING,      /* one that it lets in */
    MESSAGE_MEASURED,       /* waits for an answer */
    MESSAGE_GROUP_END,      /* waits for an answer */
    MESSAGE_UNIT,           /* answers a question about the unit, and waits again */
    MESSAGE_DRIVER_READY,   /* gives the unit, and waits for a request */
    MESSAGE_DRIVER_SAMPLES, /* answers a request, and waits again */
};

struct message {
    enum message_kind kind;
    struct benchmark_id benchmark;     /* SKIPPING and BEGINNING */
    struct numbers iterations, totals; /* MEASURED and DRIVER_SAMPLES: as many of each, all valid */
    double elapsed_s;                  /* DRIVER_SAMPLES: the wall time, with any set-up */
    const char *unit;                  /* UNIT and DRIVER_READY */
    double scale;                      /* likewise: what a raw value of 1 is in that unit */
};

/* False if the bytes are not such a message. */
bool message_parse(struct arena *arena, const unsigned char *bytes, size_t size,
                   struct message *message);

#endif
