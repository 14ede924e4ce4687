"""Threshold units, and acyclic nets of them.

- `unit`, `unit_shape`: `ThresholdUnit`, the rule for a sum of 0, and the answer field for a unit.
- `net`, `weighted_net`, `net_shape`: the graph of any net; a weighted net's forward pass and answer field.
- `net_kind`, `generator`, `constraints`: base classes and limits for a kind that asks for a net.
- `integer_net`: `IntegerNet.find_wrong_row` decides whether a net computes a target.
- `fitting`, `gate_circuits`, `construction`: solvers for one unit and for a net.
- `parametric_gates`: checks a unit whose weight and bias depend on n, for all n.
- `misconceptions`, `diagnoses`: name the common mistake in a wrong unit or net.
- `readings`, `weight_lists`, `numbered_weights`: answers whose text has several readings.
- `messages`: sentences and diagrams about goals, conventions, sums and forward passes.
"""
