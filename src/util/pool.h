/* Tasks that make more tasks, shared among threads once there are enough of them. */
#ifndef CRITGATE_UTIL_POOL_H
#define CRITGATE_UTIL_POOL_H

#include <stddef.h>

enum { POOL_MAX_WORKERS = 8 };

struct pool;
/* `worker` is below POOL_MAX_WORKERS, and no two calls at one time share it. */
typedef void pool_work(struct pool *pool, size_t worker, void *task, void *context);

/* Does `first` and every task added meanwhile, in no fixed order. `threads` is the most to use;
 * 0 means one for each core, and none but the caller's for a small job. */
void pool_run(pool_work *work, void *first, void *context, size_t threads);
void pool_add(struct pool *pool, void *task);

#endif
