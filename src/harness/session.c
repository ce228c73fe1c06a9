#include "harness/session.h"

#include <signal.h>

void session_open(struct arena *arena, const struct process *process, struct session *session)
{
    *session = (struct session){.arena = arena};
    connection_open(arena, process, &session->connection);
}

void session_pause(struct session *session)
{
    if (!session->is_paused)
        process_signal(&session->connection.child, SIGSTOP);
    session->is_paused = true;
}

static void resume(struct session *session)
{
    if (session->is_paused)
        process_signal(&session->connection.child, SIGCONT);
    session->is_paused = false;
}

static void set_benchmark(struct session *session, struct benchmark_id id)
{
    size_t count = map_tally(session->arena, &session->id_counts, id.id);
    session->id = id;
    session->name = count > 1 ? arena_printf(session->arena, "%s #%zu", id.id, count) : id.id;
    session->samples.kind = MESSAGE_OTHER;
}

enum session_event session_advance(struct session *session, double timeout_s)
{
    struct connection *connection = &session->connection;
    struct message message;
    resume(session);
    connection->child.process.timeout_s = timeout_s;
    while (connection_next(session->arena, connection, &message)) {
        if (message.kind == MESSAGE_SKIPPING || message.kind == MESSAGE_BEGINNING) {
            set_benchmark(session, message.benchmark);
            session->is_in_benchmark = message.kind == MESSAGE_BEGINNING;
            if (message.kind == MESSAGE_SKIPPING)
                return SESSION_SKIPPED;
        } else if (message.kind == MESSAGE_GROUP_END) {
            /* A panic also ends its group while it unwinds, so is_in_benchmark stays set. */
            connection_continue(connection);
        } else if (message.kind == MESSAGE_MEASURED) {
            session->samples = message;
            connection_ask_unit(connection);
        } else if (message.kind != MESSAGE_OTHER) {
            bool has_samples = session->samples.kind == MESSAGE_MEASURED;
            if (!session->is_in_benchmark ||
                message.kind != (has_samples ? MESSAGE_UNIT : MESSAGE_DRIVER_READY)) {
                connection->flaw = "sent a message out of order";
                break;
            }
            session->unit = unit_named(message.unit);
            session->scale = message.scale;
            if (!has_samples)
                return SESSION_WAITING;
            connection_continue(connection);
            session->is_in_benchmark = false;
            return SESSION_MEASURED;
        }
    }
    return SESSION_ENDED;
}

void session_request_samples(struct session *session, uint64_t iteration_count, size_t sample_count)
{
    connection_request_samples(&session->connection, iteration_count, sample_count);
    resume(session);
}

bool session_receive_samples(struct session *session, size_t sample_count, double timeout_s)
{
    struct connection *connection = &session->connection;
    struct message *reply = &session->samples;
    connection->child.process.timeout_s = timeout_s;
    while (connection_next(session->arena, connection, reply)) {
        if (reply->kind == MESSAGE_DRIVER_SAMPLES && reply->totals.count == sample_count)
            return true;
        if (reply->kind != MESSAGE_GROUP_END) {
            connection->flaw = "sent a message out of order";
            break;
        }
        connection_continue(connection);
    }
    return false;
}

bool session_sample(struct session *session, uint64_t iteration_count, size_t sample_count,
                    double timeout_s)
{
    session_request_samples(session, iteration_count, sample_count);
    return session_receive_samples(session, sample_count, timeout_s);
}

void session_end_benchmark(struct session *session)
{
    connection_request_samples(&session->connection, 0, 0);
    session->is_in_benchmark = false;
}

struct outcome session_close(struct session *session, bool kills)
{
    if (!kills)
        resume(session);
    return connection_close(session->arena, &session->connection, kills);
}
