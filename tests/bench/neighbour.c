/* neighbour SECONDS SEED: a noisy tenant. It rests and works by turns, each for a random time with
 * a mean of four seconds, and its work is arithmetic or copying more than the caches hold. */
#include "support/random.h"
#include "util/clock.h"

#include <math.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { BLOCK_BYTES = 64 << 20 };

static double random_span_s(uint64_t *state)
{
    return -4 * log(1 - random_unit(state));
}

static void copy_memory(const char *block)
{
    /* A new block each time, so that the kernel's page faults are part of the load. */
    char *volatile copy = malloc(BLOCK_BYTES);
    if (copy)
        memcpy(copy, block, BLOCK_BYTES);
    free(copy);
}

int main(int argc, char **argv)
{
    static char block[BLOCK_BYTES];
    if (argc != 3)
        return 2;
    double end_s = clock_steady_s() + strtod(argv[1], NULL);
    uint64_t state = strtoull(argv[2], NULL, 10), sums = 0;
    memset(block, 1, sizeof block);
    while (clock_steady_s() < end_s) {
        double rest_s = random_span_s(&state);
        nanosleep(&(struct timespec){(time_t)rest_s, (long)(fmod(rest_s, 1) * 1e9)}, NULL);
        double burst_end_s = fmin(end_s, clock_steady_s() + random_span_s(&state));
        for (bool copying = random_next(&state) & 1; clock_steady_s() < burst_end_s;)
            for (int i = 0; i < (copying ? 1 : 1000000); i++)
                copying ? copy_memory(block) : (void)random_next(&sums);
    }
    return 0;
}
