#include "util/pool.h"

#include "util/arena.h"

#include <pthread.h>
#include <sched.h>
#include <stdbool.h>
#include <unistd.h>

/* Below this many tasks in all, or waiting at once, starting a thread costs more than it saves. */
enum { TASKS_WORTH_A_THREAD = 128, WAITING_WORTH_A_THREAD = 32, STACK_BYTES = 1 << 20 };

struct pool {
    pool_work *work;
    void *context;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    struct arena arena;
    struct LIST_OF(void *) waiting;
    size_t added, unfinished, workers;
};

void pool_add(struct pool *pool, void *task)
{
    pthread_mutex_lock(&pool->lock);
    PUSH(&pool->arena, &pool->waiting, task);
    pool->added++;
    pool->unfinished++;
    pthread_cond_signal(&pool->changed);
    pthread_mutex_unlock(&pool->lock);
}

/* Does one task. False when all are finished. */
static bool work_once(struct pool *pool, size_t worker)
{
    pthread_mutex_lock(&pool->lock);
    while (!pool->waiting.count && pool->unfinished)
        pthread_cond_wait(&pool->changed, &pool->lock);
    void *task = pool->waiting.count ? pool->waiting.items[--pool->waiting.count] : NULL;
    pthread_mutex_unlock(&pool->lock);
    if (!task)
        return false;
    pool->work(pool, worker, task, pool->context);
    pthread_mutex_lock(&pool->lock);
    if (--pool->unfinished == 0)
        pthread_cond_broadcast(&pool->changed);
    pthread_mutex_unlock(&pool->lock);
    return true;
}

static void *help(void *argument)
{
    struct pool *pool = argument;
    pthread_mutex_lock(&pool->lock);
    size_t worker = pool->workers++;
    pthread_mutex_unlock(&pool->lock);
    while (work_once(pool, worker))
        continue;
    return NULL;
}

/* Threads that share a table of descriptors wait for each other at every open and close.
 * ThreadSanitizer takes equal numbers in two tables for one descriptor. */
static void *help_apart(void *pool)
{
#if defined(CLONE_FILES) && !defined(__SANITIZE_THREAD__)
    unshare(CLONE_FILES);
#endif
    return help(pool);
}

static void finish_together(struct pool *pool, size_t threads)
{
    pthread_t helpers[POOL_MAX_WORKERS - 1];
    pthread_attr_t attributes;
    size_t started = 0;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    while (started + 1 < threads && started < COUNT_OF(helpers) &&
           pthread_create(&helpers[started], &attributes, help_apart, pool) == 0)
        started++;
    help(pool);
    while (started)
        pthread_join(helpers[--started], NULL);
    pthread_attr_destroy(&attributes);
}

void pool_run(pool_work *work, void *first, void *context, size_t threads)
{
    struct pool pool = {.work = work,
                        .context = context,
                        .lock = PTHREAD_MUTEX_INITIALIZER,
                        .changed = PTHREAD_COND_INITIALIZER};
    pool_add(&pool, first);
    while (!threads && pool.added < TASKS_WORTH_A_THREAD &&
           pool.waiting.count < WAITING_WORTH_A_THREAD && work_once(&pool, 0))
        continue;
    if (pool.unfinished) {
        long cores = sysconf(_SC_NPROCESSORS_ONLN);
        finish_together(&pool, threads ? threads : (size_t)(cores > 1 ? cores : 1));
    }
    arena_free(&pool.arena);
}
