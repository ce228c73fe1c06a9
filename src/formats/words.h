/* The wording that several formats share. */
#ifndef CRITGATE_FORMATS_WORDS_H
#define CRITGATE_FORMATS_WORDS_H

#include "formats/formats.h"

enum tone { TONE_PLAIN, TONE_BAD, TONE_WARN, TONE_GOOD, TONE_QUIET, TONE_STRONG };
enum tone row_tone(const struct row *row);
/* Switches the terminal's colour, if the view has any. TONE_PLAIN switches it off. */
void paint(const struct view *view, enum tone tone);
/* One column wide, and different for each status, so that nothing depends on colour. */
extern const char *const status_marks[STATUS_COUNT];

/* "FAIL". */
extern const char *const verdict_words[RESULT_COUNT];
/* What leads into a suggested config. */
extern const char suggestion_lead[];
/* "1 fail, 2 pass", worst first, leaving out the zeros. */
const char *tally_text(struct arena *arena, const struct report *report);

/* Each gives "" when its numbers are not known. */
/* "+52.00% [+48.10%, +55.90%]" */
const char *change_text(struct arena *arena, struct interval change_percent);
/* "[+48.10%, +55.90%]" */
const char *bounds_text(struct arena *arena, struct interval change_percent);
/* "328.9 → 500.0 ms", in one unit; or the value alone. It may hold the user's text, as may the
 * limits and the row. */
const char *times_text(struct arena *arena, const struct reading *reading);
/* "1.250 GiB/s" */
const char *throughput_text(struct arena *arena, const struct row *row);
/* "40.0%", or "40.0%, 400.0 ms, 500 MB/s" */
const char *limits_text(struct arena *arena, const struct row *row);
/* The change, the times and the reasons on one line. */
const char *row_text(struct arena *arena, const struct row *row);

/* "loosens: regression_limit was ...". */
const char *change_line(struct arena *arena, const struct setting_change *change);
/* The reading's unit for a program: "ns", or its own. */
const char *unit_text(const char *unit);

/* Whether the row has a time that was measured on this code. */
bool row_is_measured(const struct row *row);

/* The same view with no limit on a line, as `plain` wants it. */
struct view view_unfitted(const struct view *view);

/* For a terminal or a log. */
void print_heading(const struct view *view, const char *command, const struct facts *heading);
/* The verdict and the tally, the notes, the suggested config, then the errors unless they go
 * elsewhere. */
void print_closing(const struct view *view, const struct report *report);

#endif
