# A working example, for the results in fixtures/trees/demo. Try it with `make demo`.

# A benchmark fails when even the low end of its change's confidence interval is above this.
regression_limit: 10%

# A smaller slowdown is never a regression.
min_change: 1ns

# A result that was not measured on this code fails the gate too.
fail_on: [stale]

# Every entry must match a benchmark. Misspell one, and the gate says so.
benchmarks:
  # These are noisy, so they get more room, and a ceiling on the time itself.
  "transfers_*":
    regression_limit: 40%
  transfers_sequential_benchmark_vm:
    absolute_limit: 1600ms

  # In a name only * is special. Key by key, the more specific entry wins.
  "parse/*":
    regression_limit: 5%
  parse/json:
    waiver: {up_to: 60%, until: 2099-02-01, reason: validates UTF-8 now}
