/* A bench executable that reports to critgate on a loopback port of its own. */
#ifndef CRITGATE_HARNESS_CONNECTION_H
#define CRITGATE_HARNESS_CONNECTION_H

#include "harness/message.h"
#include "util/process.h"

#include <stdint.h>

struct connection {
    struct child child;
    int listener, socket; /* -1 when there is none */
    bool greeted;         /* it connected, and spoke the protocol */
    bool contested;       /* a second process connected too, so either may be a stranger */
    const char *flaw;     /* what was wrong with its messages, or NULL */
    bool skipping;        /* its last message passed over a benchmark, and more are likely to */
    size_t taken, held;   /* of `unread` */
    unsigned char unread[16384];
};

/* Call connection_close afterwards, whatever happens. */
void connection_open(struct arena *arena, const struct process *process,
                     struct connection *connection);

/* False at the end of the messages, however that came. */
bool connection_next(struct arena *arena, struct connection *connection, struct message *message);

/* The two answers to a message that waits. */
void connection_continue(const struct connection *connection);
void connection_ask_unit(const struct connection *connection);

/* Ask the driver for sample_count samples of iteration_count each. 0 samples end the benchmark. */
void connection_request_samples(const struct connection *connection, uint64_t iteration_count,
                                uint64_t sample_count);

/* Waits for the program to end, after killing it if `early`. Trust nothing from a contested
 * connection. */
struct outcome connection_close(struct arena *arena, struct connection *connection, bool early);

#endif
