"""Linear inequalities in exact arithmetic. The package returns data only, so it has no messages.

- `inequalities`: `solve_system` returns a `Solution` or an `InfeasibleSubsystem`, and
  `find_counterexample` decides whether one `Inequality` follows from others.
- `rational`: the type `Rational`, and scaling to integers.
- `simplex`: the integer simplex method behind `solve_system`.
"""
