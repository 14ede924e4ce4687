# yaml-language-server: $schema=kinds-answers.schema.json
# kinds
#
# - Write each answer after its colon and a space, like `name: 5`.
# - Keep the indentation, and use spaces, not tabs. Lines that start with # are not read.
# - Numbers are exact. You can write -0.5, 1/3 or 2e-3.
# - Save this file as plain text. To see how it will be read, run `grader lint FILE`.

# Leave these lines as they are.
sheet: kinds
student: s1
variant: v11a3624d93


# ──── cnf-network (1 point) ───────────────────────────────────────────────────────────
# Give a net of threshold units that computes this formula.
#
#   (A or B) and (not B or C or not D)
#
# The inputs are A, B, C and D. False is 0 and true is 1.
#
# A unit's sum is w·x + bias, which is w·x − threshold. Above 0 the unit fires and gives
# 1; below 0 it stays off and gives 0. A sum of exactly 0 makes a unit fire.
#
# Use at most 2 layers; the inputs are no layer.
#
cnf-network:
  # The units, in any order, each under a name that you choose, such as
  # `h1: {weights: {A: 7}, bias: -3}`.
  #   `weights`: The weight of each input or unit that it reads, such as
  #   `{a: 3, h1: -1/2}`.
  #   `bias`: Added to the weighted sum. Give this or `threshold`. A number.
  #   `threshold`: Taken from the weighted sum, so threshold = −bias. A number.
  units:
    # Start each unit on a new line below, as far in as this line's #.
  # The name of the output unit. The default is the last unit.
  output:


# ──── cnf-convert (1 point) ───────────────────────────────────────────────────────────
# Write this formula as a formula in conjunctive normal form.
#
#   P -> (Q and not R)
#
# The inputs are P, Q and R. False is 0 and true is 1.
#
# In conjunctive normal form, clauses are joined by `and`, and each clause is one or more
# literals joined by `or`. A literal is a variable or its negation.
#
cnf-convert:
  # The formula in conjunctive normal form. Write `not`, `and`, `or` (or `¬ ∧ ∨`, or
  # `! & |`) and brackets.
  formula:


# ──── cnf-recipe (1 point) ────────────────────────────────────────────────────────────
# Give a rule that turns any formula in conjunctive normal form into a net of two layers.
# The inputs are 0 for false and 1 for true. Each clause has a hidden unit, which reads
# the variables of its p positive and k negated literals (p + k ≥ 1). One output unit
# reads the hidden units of all c clauses (c ≥ 1), and must fire exactly when the formula
# is true.
#
# The weights are numbers. The hidden bias may be linear in p and k, and the output bias
# in c.
#
# A unit's sum is w·x + bias, which is w·x − threshold. Above 0 the unit fires and gives
# 1; below 0 it stays off and gives 0. A sum of exactly 0 makes a unit fire.
#
cnf-recipe:
  # The weight of a variable that is a positive literal of the clause. A number.
  positive:
  # The weight of a variable that is negated in the clause. A number.
  negated:
  # The bias for p positive and k negated literals, written like `7p - 3k + 1/4`.
  hidden_bias:
  # The weight of each hidden unit in the output unit. A number.
  output_weight:
  # The output's bias for c clauses, written like `7c + 1/4`.
  output_bias:


# ──── lgg-terms (1 point) ─────────────────────────────────────────────────────────────
# Give the least general generalisation (LGG) of these terms, and the value of each of its
# variables in each of them.
#
#   1.  route(rome, [rome, pisa], 2 + 1)
#   2.  route(oslo, [oslo, bern, pisa], 2 + 3)
#
# Terms are written as in Prolog and compared as syntax, so `a + b` is not `b + a`. A
# variable starts with a capital letter or `_`. Name yours as you like; any in the inputs
# are fixed, like constants.
#
lgg-terms:
  # One term, such as `k(X, [a, b | Y])`.
  lgg:
  # The value of each of your variables in each input, in order, such as
  # `X/{a, k(b)}, Y/{c, d}`.
  substitution:


# ──── lgg-clauses (1 point) ───────────────────────────────────────────────────────────
# Give the least general generalisation (LGG) of these clauses under θ-subsumption. It
# must be reduced: no literal may be redundant.
#
#   1.  hunts(owl) :- eats(owl, vole), eats(owl, moth), flies(owl)
#   2.  hunts(fox) :- eats(fox, vole), runs(fox)
#
# A clause is a set of literals, written `H :- B1, B2`, `H1 ; H2 :- B`, `:- B` if it has
# no head, or `:- true` if it is empty. A variable starts with a capital letter or `_`.
# Any in the inputs are fixed, like constants.
#
lgg-clauses:
  # One clause, such as `k(X) :- m(X, Y), n(Y, a)`.
  lgg:


# ──── lgg-subsumes (1 point) ──────────────────────────────────────────────────────────
# Does C θ-subsume D? That is, is there a substitution θ that makes every literal of Cθ
# one of D? If it does, give such a θ.
#
#   C:  linked(X, Y) :- road(X, Z), road(Z, Y)
#   D:  linked(ely, rye) :- road(ely, bath), road(ely, hull), road(hull, rye)
#
# A head must land on a head, and a body literal in the body. A variable starts with a
# capital letter or `_`. Only those of C may be bound, all at once; those of D are fixed,
# even if they have the same names.
#
lgg-subsumes:
  # `yes` or `no`.
  subsumes:
  # After yes, the bindings, such as `X/a, Y/k(b)`. After no, nothing.
  substitution:


# ──── lgg-reduce (1 point) ────────────────────────────────────────────────────────────
# Reduce this clause: give one that θ-subsumes it, is θ-subsumed by it, and has no
# redundant literal.
#
#   hub(X) :- road(X, Y), road(Y, X), road(X, Z), road(W, X), port(Y)
#
# A clause is a set of literals, written `H :- B1, B2`, `H1 ; H2 :- B`, `:- B` if it has
# no head, or `:- true` if it is empty. A variable starts with a capital letter or `_`.
#
lgg-reduce:
  # One clause, such as `k(X) :- m(X, Y), n(Y, a)`.
  clause:


# ──── lgg-relative (1 point) ──────────────────────────────────────────────────────────
# Give the relative least general generalisation of these examples: the LGG of the clauses
# `example :- background`, which are the inputs.
#
#   1.  hunts(owl, vole)
#   2.  hunts(pike, carp)
#
# The background:
#
#   bigger(owl, vole).  bigger(pike, carp).
#   fierce(owl).  fierce(pike).
#   swims(carp).
#
# Of the LGG's body literals, keep those with a variable and with none that the head
# lacks. The clause need not be reduced. Write it as `H :- B1, B2`. A variable starts with
# a capital letter or `_`.
#
lgg-relative:
  # One clause, such as `k(X) :- m(X, Y), n(Y, a)`.
  lgg:


# ──── mcp-gate (1 point) ──────────────────────────────────────────────────────────────
# Give one McCulloch-Pitts unit that computes this formula.
#
#   (x1 or x2) and not x3
#
# The inputs are x1, x2 and x3. False is 0 and true is 1.
#
# A McCulloch-Pitts unit stays off if any inhibiting line is active. Otherwise it fires
# when at least `threshold` of its exciting lines are active. A line may be repeated, and
# then counts each time. No line may be inverted.
#
mcp-gate:
  # The exciting lines, such as `[a, a, b]`, or the copies of each, such as
  # `{a: 2, b: 1}`.
  excite:
  # The inhibiting lines, if any, such as `[c]`.
  inhibit:
  # How many exciting lines must be active for it to fire: 0 or more.
  threshold:


# ──── mcp-net (1 point) ───────────────────────────────────────────────────────────────
# Give a net of McCulloch-Pitts units that computes this formula.
#
#   x1 xor x2
#
# The inputs are x1 and x2. False is 0 and true is 1.
#
# A McCulloch-Pitts unit stays off if any inhibiting line is active. Otherwise it fires
# when at least `threshold` of its exciting lines are active. A line may be repeated, and
# then counts each time. No line may be inverted.
#
# Use at most 2 layers; the inputs are no layer.
#
mcp-net:
  # The units, in any order, each under a name that you choose, such as
  # `h1: {excite: [a, b], inhibit: [c], threshold: 2}`.
  #   `excite`: The exciting lines, such as `[a, a, b]`, or the copies of each, such as
  #   `{a: 2, b: 1}`.
  #   `inhibit`: The inhibiting lines, if any, such as `[c]`.
  #   `threshold`: How many exciting lines must be active for it to fire: 0 or more.
  units:
    # Start each unit on a new line below, as far in as this line's #.
  # The name of the output unit. The default is the last unit.
  output:


# ──── mcp-unweight (1 point) ──────────────────────────────────────────────────────────
# Give a McCulloch-Pitts unit that fires on just those inputs of 0 and 1 where this holds.
#
#   0.5·x1 + 1/3·x2 + 0.25·x3 ≥ 0.75
#
# It fires when at least `threshold` of its exciting lines are active. A line may be
# repeated, and then counts each time. No line may inhibit or be inverted.
#
mcp-unweight:
  # The exciting lines, such as `[a, a, b]`, or the copies of each, such as
  # `{a: 2, b: 1}`.
  excite:
  # The inhibiting lines, if any, such as `[c]`.
  inhibit:
  # How many exciting lines must be active for it to fire: 0 or more.
  threshold:


# ──── mcp-analyse (1 point) ───────────────────────────────────────────────────────────
# Which function of x1, x2 and x3 does this net of McCulloch-Pitts units compute at `y`?
# Give a formula, or a table of the outputs.
#
#   unit  excited by  inhibited by  threshold
#   h     x1, x2      x3            1
#   y     h, x1, x3                 2
#
# A McCulloch-Pitts unit stays off if any inhibiting line is active. Otherwise it fires
# when at least `threshold` of its exciting lines are active. A line may be repeated, and
# then counts each time.
#
mcp-analyse:
  # The function as a formula. Write `not`, `and`, `or` (or `¬ ∧ ∨`, or `! & |`) and
  # brackets.
  formula:
  # Or the outputs, a 0 or 1 for each row, in binary counting order of x1, x2 and x3: the
  # rows start with 000 and 001.
  table:


# ──── mcp-automaton (1 point) ─────────────────────────────────────────────────────────
# Give a net of McCulloch-Pitts units, cycles allowed, that accepts the same words as this
# automaton, which starts in `none`.
#
#   state  after a  after b  accepts
#   none   one      none     no
#   one    two      none     no
#   two    two      two      yes
#
# The net has an input line for each symbol: `a` and `b`. At tick 0 only the units that
# you list in `initially` are on. At each tick t from 1 on, the line of the word's symbol
# t is active, and every unit reads that line and the units' values of tick t − 1.
#
# For every word, the empty one too, the output at tick L + `delay` must be on exactly if
# the word is accepted, whatever symbols follow it. L is the word's length, and you choose
# `delay`.
#
# A McCulloch-Pitts unit stays off if any inhibiting line is active. Otherwise it fires
# when at least `threshold` of its exciting lines are active. A line may be repeated, and
# then counts each time. No line may be inverted.
#
mcp-automaton:
  # The units, in any order, each under a name that you choose, such as
  # `h1: {excite: [a, h1, h2], inhibit: [h3], threshold: 3}`.
  #   `excite`: The exciting lines, such as `[a, a, b]`, or the copies of each, such as
  #   `{a: 2, b: 1}`.
  #   `inhibit`: The inhibiting lines, if any, such as `[c]`.
  #   `threshold`: How many exciting lines must be active for it to fire: 0 or more.
  units:
    # Start each unit on a new line below, as far in as this line's #.
  # The name of the output unit. The default is the last unit.
  output:
  # The units that are on at tick 0, such as [h2]; else none is.
  initially:
  # How many ticks after a word's last symbol the output is read. May be left empty.
  delay:


# ──── perceptron-weights (1 point) ────────────────────────────────────────────────────
# Give the weights, and the bias or the threshold, of one unit that classifies these
# examples.
#
#   example  x1  x2  class
#   a        0   2   1
#   b        1   0   −1
#   c        3   2   −1
#   d        2   3   1
#
# A unit's sum is w·x + bias, which is w·x − threshold. Above 0 the unit fires and gives
# 1; below 0 it stays off and gives −1. A sum of exactly 0 makes a unit fire.
#
perceptron-weights:
  # The weight of each input, in order or by the input's name. Write it like `[?, ?]`, for
  # x1 and x2.
  weights:
  # Added to the weighted sum. Give this or `threshold`. A number.
  bias:
  # Taken from the weighted sum, so threshold = −bias. A number.
  threshold:


# ──── perceptron-separable (1 point) ──────────────────────────────────────────────────
# Is there one unit that computes this formula? If so, give its weights, and its bias or
# threshold. If not, give a conflict: rows that no unit fits, of which none can be left
# out. A row is named by its bits, 0 for false and 1 for true.
#
#   (A and B) or (not A and C)
#
# The inputs are A, B and C. False is 0 and true is 1.
#
# A unit's sum is w·x + bias, which is w·x − threshold. Above 0 the unit fires and gives
# 1; below 0 it stays off and gives 0. A sum of exactly 0 makes a unit fire.
#
perceptron-separable:
  # ── EITHER this, and leave the rest empty ──
  # The weight of each input, in order or by the input's name. Write it like `[?, ?, ?]`,
  # for A, B and C.
  weights:
  # Added to the weighted sum. Give this or `threshold`. A number.
  bias:
  # Taken from the weighted sum, so threshold = −bias. A number.
  threshold:
  # ── OR this ──
  # If no unit fits: the rows that show it, each as 3 bits. Write it like `[?, ?, …]`.
  conflict:


# ──── perceptron-inequalities (1 point) ───────────────────────────────────────────────
# One unit has the weights w1 and w2 for x1 and x2, and the threshold θ. Write
# inequalities that hold exactly when it computes this formula.
#
#   x1 and not x2
#
# The inputs are x1 and x2. False is 0 and true is 1.
#
# A unit's sum is w·x + bias, which is w·x − threshold. Above 0 the unit fires and gives
# 1; below 0 it stays off and gives 0. A sum of exactly 0 makes a unit fire.
#
# Write the threshold as `theta` or `θ`, or use the bias `w0`, which is −θ.
#
perceptron-inequalities:
  # Each is written like `7 w1 - 1/2 >= 3 theta`. The bias `w0` is −theta.
  inequalities:


# ──── perceptron-line (1 point) ───────────────────────────────────────────────────────
# A unit has the weights 3 for x1 and −2 for x2, and the threshold 1. Its inputs are real
# numbers. Write an inequality that holds exactly where it fires, with x2 alone on its
# left.
#
# A unit's sum is w·x + bias, which is w·x − threshold. It fires above 0, and stays off
# below 0. A sum of exactly 0 makes a unit fire.
#
perceptron-line:
  # An inequality with <, <=, > or >=, such as `x2 >= 5/11 x1 - 0.01`.
  fires_when:


# ──── perceptron-polynomial (1 point) ─────────────────────────────────────────────────
# Give a polynomial g in x1 and x2, of degree at most 2, such that a unit with the sum g
# computes this formula.
#
#   x1 <-> x2
#
# The inputs are x1 and x2. False is 0 and true is 1.
#
# Where g is above 0 the unit fires and gives 1; below 0 it stays off and gives 0. A sum
# of exactly 0 makes a unit fire. The degree is that of g multiplied out, without using x²
# = x.
#
perceptron-polynomial:
  # A polynomial with + - * / ^ and brackets, such as `7 x1^2 - x2/9 + 70`.
  g:


# ──── perceptron-recipe (1 point) ─────────────────────────────────────────────────────
# One unit is to compute the NAND of n inputs, each 0 for false or 1 for true. Give the
# weight that every input has, and the bias or the threshold. They may depend on n, and
# must work for every n ≥ 1.
#
# A unit's sum is w·x + bias, which is w·x − threshold. Above 0 the unit fires and gives
# 1; below 0 it stays off and gives 0. A sum of exactly 0 makes a unit fire.
#
perceptron-recipe:
  # Of every input: a number, or an expression like `(7 n + 2)/n^2`.
  weight:
  # Added to the weighted sum. Give this or `threshold`.
  bias:
  # Taken from the weighted sum, so threshold = −bias.
  threshold:


# ──── perceptron-net (1 point) ────────────────────────────────────────────────────────
# Give a net of threshold units that computes this formula.
#
#   x1 xor x2
#
# The inputs are x1 and x2. False is 0 and true is 1.
#
# A unit's sum is w·x + bias, which is w·x − threshold. Above 0 the unit fires and gives
# 1; below 0 it stays off and gives 0. A sum of exactly 0 makes a unit fire.
#
# Use at most 2 layers; the inputs are no layer.
#
perceptron-net:
  # The units, in any order, each under a name that you choose, such as
  # `h1: {weights: {x1: 7}, bias: -3}`.
  #   `weights`: The weight of each input or unit that it reads, such as
  #   `{a: 3, h1: -1/2}`.
  #   `bias`: Added to the weighted sum. Give this or `threshold`. A number.
  #   `threshold`: Taken from the weighted sum, so threshold = −bias. A number.
  units:
    # Start each unit on a new line below, as far in as this line's #.
  # The name of the output unit. The default is the last unit.
  output:


# ──── perceptron-trace (1 point) ──────────────────────────────────────────────────────
# Run perceptron learning on these examples, starting from w0 = 0, w1 = 1, w2 = −1.
#
#   example  x1  x2  class
#   a        1   2   1
#   b        2   −1  −1
#   c        −1  0   1
#
# - The sum is w0 + w1·x1 + w2·x2: w0 is the weight of a constant input of 1.
# - The output y is 1 if the sum is above 0, and −1 if it is below 0.
# - A sum of exactly 0 gives the output 1.
# - After a mistake the update is w + ηx for a positive example and w − ηx for a negative
#   one, with η = 1.
# - An update takes effect at once, before the next example.
# - Take the examples in the order given, and then again from the first.
# - Stop after a whole epoch, from the first example to the last, without a mistake.
#
# Give a table with a row for every example that is presented, and the columns `example`,
# `sum` (the sum before the update), `output`, `action` (add, subtract or none), `w0`,
# `w1` and `w2`. A row shows the weights after its update. Also give the final weights.
#
perceptron-trace:
  # A row for each example presented: `example` is the example's name; `sum` is w·x before
  # the update; `output` is -1 or 1; `action` is add, subtract or none; the weights are
  # those after the update. Start each line as far in as the headings.
  table: |
    example  sum  output  action  w0  w1  w2
  # The weights when learning stops, each a number such as -1.5 or 1/3.
  final:
    w0:
    w1:
    w2:


# ──── perceptron-region (1 point) ─────────────────────────────────────────────────────
# Give a net of threshold units over the real inputs x1 and x2 that fires exactly on the
# polygon with these corners.
#
# (1, 1), (5, 2), (2, 4)
#
# What the net does on the edges themselves, or on any other single line, does not matter.
#
# A unit's sum is w·x + bias, which is w·x − threshold. Above 0 the unit fires and gives
# 1; below 0 it stays off and gives 0. A sum of exactly 0 makes a unit fire.
#
# Use at most 2 layers; the inputs are no layer.
#
perceptron-region:
  # The units, in any order, each under a name that you choose, such as
  # `h1: {weights: {x1: 7}, bias: -3}`.
  #   `weights`: The weight of each input or unit that it reads, such as
  #   `{a: 3, h1: -1/2}`.
  #   `bias`: Added to the weighted sum. Give this or `threshold`. A number.
  #   `threshold`: Taken from the weighted sum, so threshold = −bias. A number.
  units:
    # Start each unit on a new line below, as far in as this line's #.
  # The name of the output unit. The default is the last unit.
  output:


# ──── manual (1 point) ────────────────────────────────────────────────────────────────
# Answer in your own words. A person marks this.
#
# Write on the lines below, and start each with two spaces.
manual: |
  


# ──── term-substitution (1 point) ─────────────────────────────────────────────────────
# Give the least general generalisation (LGG) of these terms, and the value of each of its
# variables in each of them.
#
#   1.  f(a, a)
#   2.  f(b, b)
#
# Terms are written as in Prolog and compared as syntax, so `a + b` is not `b + a`. A
# variable starts with a capital letter or `_`. Name yours as you like; any in the inputs
# are fixed, like constants.
#
term-substitution:
  # One term, such as `k(X, [a, b | Y])`.
  lgg:
  # The value of each of your variables in each input, in order, such as
  # `X/{a, k(b)}, Y/{c, d}`.
  substitution:


# ──── clause-substitution (1 point) ───────────────────────────────────────────────────
# Give the least general generalisation (LGG) of these clauses under θ-subsumption, and
# the value of each of its variables in each of them. It need not be reduced.
#
#   1.  p(a) :- q(a)
#   2.  p(b) :- q(b)
#
# A clause is a set of literals, written `H :- B1, B2`, `H1 ; H2 :- B`, `:- B` if it has
# no head, or `:- true` if it is empty. A variable starts with a capital letter or `_`.
# Any in the inputs are fixed, like constants.
#
clause-substitution:
  # One clause, such as `k(X) :- m(X, Y), n(Y, a)`.
  lgg:
  # The value of each of your variables in each input, in order, such as
  # `X/{a, k(b)}, Y/{c, d}`.
  substitution:


# ──── generated (1 point) ─────────────────────────────────────────────────────────────
# Give the weights, and the bias or the threshold, of one unit that classifies these
# examples.
#
#   example  x1  x2  class
#   a        −1  0   −1
#   b        −2  4   −1
#   c        2   2   −1
#   d        2   −1  1
#   e        2   3   −1
#   f        −2  −2  −1
#   g        4   −1  1
#
# A unit's sum is w·x + bias, which is w·x − threshold. Above 0 the unit fires and gives
# 1; below 0 it stays off and gives −1. A sum of exactly 0 makes a unit fire.
#
generated:
  # The weight of each input, in order or by the input's name. Write it like `[?, ?]`, for
  # x1 and x2.
  weights:
  # Added to the weighted sum. Give this or `threshold`. A number.
  bias:
  # Taken from the weighted sum, so threshold = −bias. A number.
  threshold:
