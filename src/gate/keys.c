#include "gate/keys.h"

const struct key_info key_table[KEY_COUNT] = {
    [KEY_REGRESSION_LIMIT] = {"regression_limit", VALUE_PERCENT, SCOPE_TOP | SCOPE_ENTRY, false},
    [KEY_ABSOLUTE_LIMIT] = {"absolute_limit", VALUE_TIME, SCOPE_ENTRY, true},
    [KEY_MIN_THROUGHPUT] = {"min_throughput", VALUE_RATE, SCOPE_ENTRY, true},
    [KEY_MIN_CHANGE] = {"min_change", VALUE_TIME, SCOPE_TOP | SCOPE_ENTRY, false},
    [KEY_STATISTIC] = {"statistic", VALUE_STATISTIC, SCOPE_TOP | SCOPE_ENTRY, false},
    [KEY_DRIFT_LIMIT] = {"drift_limit", VALUE_PERCENT, SCOPE_TOP | SCOPE_ENTRY, false},
    [KEY_IGNORE] = {"ignore", VALUE_BOOLEAN, SCOPE_ENTRY, false},
    [KEY_WAIVER] = {"waiver", VALUE_WAIVER, SCOPE_ENTRY, false},
    [KEY_FAIL_ON] = {"fail_on", VALUE_STATUSES, SCOPE_TOP, false},
    [KEY_TRUNK] = {"trunk", VALUE_TEXT, SCOPE_TOP, false},
    [KEY_RECORD] = {"record", VALUE_TEXT, SCOPE_TOP, false},
    [KEY_MIN_ROUNDS] = {"min_rounds", VALUE_COUNT, SCOPE_RUN, true},
    [KEY_MAX_ROUNDS] = {"max_rounds", VALUE_COUNT, SCOPE_RUN, true},
    [KEY_BUDGET] = {"budget", VALUE_DURATION, SCOPE_RUN, true},
    [KEY_TIMEOUT] = {"timeout", VALUE_DURATION, SCOPE_RUN, true},
    [KEY_WINDOW] = {"window", VALUE_DURATION, SCOPE_RUN, true},
    [KEY_PRECISION] = {"precision", VALUE_PERCENT, SCOPE_RUN, true},
    [KEY_LAYOUTS] = {"layouts", VALUE_COUNT, SCOPE_RUN, true},
    [KEY_ALIGN] = {"align", VALUE_BOOLEAN, SCOPE_RUN, false},
    [KEY_INCLUDE] = {"include", VALUE_PATHS, SCOPE_RUN, false},
};
