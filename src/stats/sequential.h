/* Intervals from alternating rounds that stay valid however often they are looked at.
 *
 * If the true change were exactly x, each round's ratio would be above x as often as below. The
 * evidence against that is the wealth of a gambler who bets on "above" round after round. By
 * Ville's inequality it ever reaches E with probability at most 1/E, whatever the noise's shape.
 * A bound is the furthest x that the evidence rules out, which is one of the ratios themselves. */
#ifndef CRITGATE_STATS_SEQUENTIAL_H
#define CRITGATE_STATS_SEQUENTIAL_H

#include "stats/interval.h"
#include "util/arena.h"

/* No fewer rounds can clear a benchmark. */
enum { MIN_ROUNDS = 4 };

struct sequential_test {
    double e_value_to_reject; /* the evidence for a bound that accuses */
    size_t rounds_to_reject;  /* the fewest that can give it */
};

/* One of `tests`, such that any of them wrongly convicts at most 1 time in 100. */
struct sequential_test sequential_test_among(size_t tests);

/* Each gives the median of the values, and sorts them. With too few for a bound, it is their
 * extreme. */

/* The lower bound convicts and the upper one clears. A value that is really on the wrong side of a
 * clearing bound is so 1 time in 40. Before the bets can give one, it comes from Student's t, which
 * assumes more of the noise and so never convicts. */
struct interval sequential_one_way(struct sequential_test test, struct numbers *values);
/* Return a lower bound for a change of over 100% from fewer than rounds_to_reject changes in
 * percent, or NAN. It assumes that noise doubles a ratio in at most one round in ten. */
double sequential_bound_large_change(struct sequential_test test, struct numbers *changes);
/* Both bounds convict. */
struct interval sequential_both_ways(struct sequential_test test, struct numbers *values);
/* Both bounds clear. */
struct interval sequential_spread(struct numbers *values);

/* The evidence from `above` rounds out of `rounds`. */
double sequential_sign_e_value(size_t above, size_t rounds);

#endif
