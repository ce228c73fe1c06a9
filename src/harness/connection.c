#include "harness/connection.h"

#include "util/file.h"
#include "util/supervisor.h"

#include <arpa/inet.h>
#include <errno.h>
#include <fcntl.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <string.h>
#include <sys/socket.h>
#include <time.h>
#include <unistd.h>

#define MAX_MESSAGE_BYTES (4 * MIB)

static void close_socket(int *fd)
{
    if (*fd >= 0)
        close(*fd);
    *fd = -1;
}

/* Returns the port, or 0. */
static unsigned listen_on_loopback(int *listener)
{
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    socklen_t size = sizeof address;
    supervisor_prepare();
    *listener = socket(AF_INET, SOCK_STREAM, 0);
    bool listening = *listener >= 0 && fcntl(*listener, F_SETFD, FD_CLOEXEC) == 0 &&
                     bind(*listener, (struct sockaddr *)&address, size) == 0 &&
                     listen(*listener, 2) == 0 &&
                     getsockname(*listener, (struct sockaddr *)&address, &size) == 0;
    if (!listening)
        close_socket(listener);
    return listening ? ntohs(address.sin_port) : 0;
}

static bool refill(struct connection *connection)
{
    /* Waking for each of a thousand skipped benchmarks would cost more than measuring the rest. */
    if (connection->skipping && connection->held < sizeof connection->unread)
        nanosleep(&(struct timespec){.tv_nsec = 200000}, NULL);
#ifdef TCP_QUICKACK
    /* Criterion sends a length and a body apart, and holds the body until the length is
     * acknowledged. Linux forgets this setting as it goes. */
    setsockopt(connection->socket, IPPROTO_TCP, TCP_QUICKACK, &(int){1}, sizeof(int));
#endif
    int ready = process_await(&connection->child, connection->socket, connection->listener);
    connection->contested |= ready == connection->listener;
    ssize_t got = ready == connection->socket
                      ? read(ready, connection->unread, sizeof connection->unread)
                      : 0;
    connection->taken = 0;
    connection->held = got > 0 ? (size_t)got : 0;
    return got > 0;
}

static bool receive(struct connection *connection, void *bytes, size_t size)
{
    for (size_t got = 0; got < size;) {
        if (connection->taken == connection->held && !refill(connection))
            return false;
        size_t held = connection->held - connection->taken,
               more = held < size - got ? held : size - got;
        memcpy((char *)bytes + got, connection->unread + connection->taken, more);
        connection->taken += more;
        got += more;
    }
    return true;
}

/* A failed write shows as the end of the messages. */
static void send_bytes(const struct connection *connection, const char *bytes, size_t size)
{
    send(connection->socket, bytes, size, 0);
}

static void greet(struct connection *connection)
{
    static const char hello[] = "cargo-criterion\1\1\0";
    char answer[16]; /* a name, three bytes of version, and two each for the protocol and its format
                      */
    if (process_await(&connection->child, connection->listener, -1) < 0 ||
        (connection->socket = accept(connection->listener, NULL, NULL)) < 0)
        return;
    fcntl(connection->socket, F_SETFD, FD_CLOEXEC);
    setsockopt(connection->socket, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    send_bytes(connection, hello, sizeof hello - 1);
    if (!receive(connection, answer, sizeof answer))
        return;
    connection->greeted =
        memcmp(answer, "Criterion", 9) == 0 && memcmp(answer + 12, "\0\1\0\1", 4) == 0;
    if (!connection->greeted)
        connection->flaw =
            "speaks a version of cargo-criterion's protocol that critgate does not know";
}

void connection_open(struct arena *arena, const struct process *process,
                     struct connection *connection)
{
    *connection = (struct connection){.socket = -1};
    unsigned port = listen_on_loopback(&connection->listener);
    struct process told = *process;
    told.environment.capacity = told.environment.count;
    PUSH(arena, &told.environment, arena_printf(arena, "CARGO_CRITERION_PORT=%u", port));
    if (!port)
        connection->flaw = arena_printf(arena, "cannot be measured without a port on 127.0.0.1: %s",
                                        strerror(errno));
    if (process_start(arena, &told, &connection->child) && port)
        greet(connection);
}

bool connection_next(struct arena *arena, struct connection *connection, struct message *message)
{
    uint32_t length;
    if (!connection->greeted || !receive(connection, &length, sizeof length))
        return false;
    size_t size = ntohl(length);
    unsigned char *bytes = size <= MAX_MESSAGE_BYTES ? arena_bytes(arena, size) : NULL;
    if (bytes && !receive(connection, bytes, size))
        return false;
    if (bytes && message_parse(arena, bytes, size, message)) {
        connection->skipping = message->kind == MESSAGE_SKIPPING;
        return true;
    }
    connection->flaw =
        bytes ? "sent a message that is not Criterion's, or has a sample that is not a number"
              : "sent a message over the limit of 4 MiB";
    return false;
}

void connection_continue(const struct connection *connection)
{
    static const char message[] = "\0\0\0\x09"
                                  "\x68"
                                  "Continue";
    send_bytes(connection, message, sizeof message - 1);
}

void connection_ask_unit(const struct connection *connection)
{
    /* {"ScaleForMachines": {"values": [1.0]}} */
    static const char message[] = "\0\0\0\x24"
                                  "\xa1\x70"
                                  "ScaleForMachines"
                                  "\xa1\x66"
                                  "values"
                                  "\x81\xfb\x3f\xf0\0\0\0\0\0\0";
    send_bytes(connection, message, sizeof message - 1);
}

void connection_request_samples(const struct connection *connection, uint64_t iteration_count,
                                uint64_t sample_count)
{
    const uint32_t words[] = {htonl((uint32_t)(iteration_count >> 32)),
                              htonl((uint32_t)iteration_count),
                              htonl((uint32_t)(sample_count >> 32)), htonl((uint32_t)sample_count)};
    send_bytes(connection, (const char *)words, sizeof words);
}

struct outcome connection_close(struct arena *arena, struct connection *connection, bool early)
{
    /* If a stranger got in first, the real executable is still to knock, or is waiting to be
     * greeted. */
    if (connection->flaw && connection->socket >= 0)
        connection->contested |=
            poll(&(struct pollfd){connection->listener, POLLIN, 0}, 1, 200) > 0;
    if (early || connection->flaw || connection->contested)
        process_kill(&connection->child);
    if (connection->socket >= 0 &&
        process_await(&connection->child, connection->listener, -1) >= 0) {
        connection->contested = true;
        process_kill(&connection->child);
    }
    /* A reset leaves no port waiting, of which thousands of rounds would use up many. */
    if (connection->socket >= 0)
        setsockopt(connection->socket, SOL_SOCKET, SO_LINGER, &(struct linger){1, 0},
                   sizeof(struct linger));
    struct outcome outcome = process_finish(arena, &connection->child);
    close_socket(&connection->socket);
    close_socket(&connection->listener);
    outcome.flaw = connection->flaw ? connection->flaw : outcome.flaw;
    return outcome;
}
