"""The search's tuned constants, each with its reason."""

# Tolerances, in log-likelihood per row.
ROUGH = 1e-4
"""Enough to tell a promising start from a poor one."""
FINE = 1e-6
"""Enough to rank candidates."""
FINAL = 1e-10
"""For the winner, so that its printed digits are those of the maximum."""
FINAL_ON_MANY_ROWS = 1e-8
"""Each sweep is costly there, and this is far inside the parameters' standard errors."""
FINAL_WINDOW = 3
"""Cycles that must together gain less than a final tolerance. One may just be a failed leap."""
LEAST_PROGRESS = 0.02
"""A smaller gain in log-likelihood is the same optimum again."""

# Choosing k.
PATIENCE = 3
"""The criterion has clearly turned after so many sizes without a new best."""
FIRST_SIZES = 3
"""Every model is tried up to this k, because before that it has no rate of improvement."""
STARTED_MODELS = 2
"""At each k, the leading models get k-means starts. The others start from the best clusters."""
MANY_COMPONENTS = 8
"""From this k on, sizes are skipped and few models are tried, since each fit costs more."""
LOOKAHEAD_FACTORS = (2, 4)
"""Many small clusters can look like noise until most have a component, so also look far ahead."""
MARGIN = 10.0
"""A rough fit this close to the best, in the criterion, may overtake it with more work."""
RIVALS = 3
"""Where starts disagree, so many other models get moves, as a rough fit may be far off."""
NEAR = 0.5
"""The share of the leader's penalty that moves may still make up. Models further back get none."""
LEAST_MEAN_ROWS = 3
"""With fewer rows to a component, a shared covariance shrinks to the distance between neighbours
and wins on any data. Sizes that the caller names are exempt."""
MANY_ROWS = 30
ROWS_PER_COLUMN = 5
"""The criteria assume many rows. Below either bound, they get the correction for small samples."""

# Iteration budgets, in iterations times components. They end the search, whatever the clock says.
RAISING_BUDGET = 40_000
"""For raising k. It reaches 20 to 35 components."""
STEADY_FACTOR = 5
"""Times as much is allowed while there are signs of more clusters. That reaches over 100."""
MOVES_BUDGET = 6_000
"""For the moves, per component of the leader, counting at least ten."""
GROWING_BUDGET = 10_000
"""For adding, on all rows, what the sample missed. Each pass is costly there."""

# Split and merge.
USUAL_STARTS = 5
"""More k-means starts gain less than the same work spent on moves."""
RANDOM_STARTS = 10
"""From rows drawn at random. Most are given up after a few iterations."""
AGREEING_STARTS = 2
SAME_OPTIMUM = 1e-3
"""If so many starts end this near the best fit, per row, the problem is easy. It then gets no more
starts, and only the moves that gain more than chance."""
EXCHANGES = 6
GROWING_DETOURS = 20
SHRINKING_DETOURS = 3
"""Moves of each kind to try before giving up. Later ones, in order of promise, rarely gain."""
DETOURS_AT_ONCE = 4
"""So many run side by side. After a gain, the others were in vain."""
DOUBT = 2
"""If the best merge loses under so many times what the best split gains, a new start may win."""
OPTIMISM = 30
"""EM adds to what a split gains and takes from what a merge loses, by up to this factor."""

# Many rows.
SAMPLE_ROWS = 20_000
"""The search runs on a sample of this size, which shows all but rare clusters."""
WORST_ROWS = 2_000
"""The rows that a fit explains worst join the sample, so that rare clusters show too."""

# Spurious components.
FEW = 10
"""Times the rows that a covariance needs. Chance does not line up more rows than that."""
LEAST_EFFECTIVE_ROWS = 3
"""Under sampling weights, one or two heavy rows would pay for a component of their own."""
THIN = 1 / 25
"""A variance this small, in some direction, beside the other components' is suspect."""

# Outliers.
FALSE_ALARM = 0.001
"""The chance that any row of a clean Gaussian mixture is taken for an outlier."""
FEW_OUTLIERS = 5
"""A component of so few rows may consist of outliers. More alike rows are a cluster."""
MOST_OUTLIERS = 0.02
"""A greater share of far rows is a heavy tail, which the mixture has to describe."""
OUTLIER_ROUNDS = 2
"""Times that rows are set aside. One outlier can hide a smaller one, but tails never run out."""
