# Limits from `critgate calibrate`.
# Records: 12 of `check` on 'Z80', 2026-01-01 to 2026-01-12.
# Noise: 12 runs across commits, less 1 real step.
# False alarms: 12 runs support a rate of about 1 in 13 unchanged suites (7.7%); 1% takes 99 runs.
# Blind spot: the limits may miss a regression under 4% in a typical benchmark, and 4% in the noisiest.

regression_limit: 1.7%
fail_on: [stale]
benchmarks:
  "s*":
    min_change: 2ns
  # 12 runs; highest lower bound -0.20%; slowest 504.0 ns; may miss a slowdown under 4%
  "flat":
    regression_limit: 1.7%
    absolute_limit: 631ns
  # 11 runs; highest lower bound -0.20%; slowest 1.310 µs; may miss a slowdown under 4%
  "slow":
    regression_limit: 1.7%
    absolute_limit: 1.64us
