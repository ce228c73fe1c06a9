/* Reduce raw samples to the values of a round, and rounds to intervals. */
#ifndef CRITGATE_ENGINE_SAMPLES_H
#define CRITGATE_ENGINE_SAMPLES_H

#include "gate/comparison.h"
#include "stats/sequential.h"

/* The value of a side that took no part in a round. */
extern const struct sample no_sample;

/* Return the mean and the median for one iteration, from each sample's iterations and total. scale
 * converts a total to the benchmark's unit. */
struct sample samples_summarise(struct arena *arena, const struct numbers *iterations,
                                const struct numbers *totals, double scale);

/* Fill results from values, which has one list for each of side_count sides. Items with the same
 * index were measured one after the other, so the ratio between two sides' results is the median of
 * their items' ratios. block_size consecutive items are first averaged, without interrupted ones.
 */
void samples_reduce_interleaved(struct arena *arena, const struct numbers *values,
                                size_t side_count, size_t block_size, struct sample *results);

/* Return a side's values, from the rounds that it took part in. */
struct numbers samples_list_values(struct arena *arena, const struct samples *side,
                                   enum statistic statistic);

/* Return the change in percent in each round that both sides took part in. */
struct numbers samples_list_changes(struct arena *arena, const struct samples *base,
                                    const struct samples *head, enum statistic statistic);

/* Set the numbers of reading, by its statistic. The baseline is the value without the change,
 * because two separate medians would each carry the noise that pairing removes. */
void samples_fill_reading(struct reading *reading, const struct rounds *rounds,
                          struct sequential_test test);

#endif
