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
"""Every model is tried up to this k, because before that it has no pace to be judged by."""
STARTED_MODELS = 2
"""At each k, the leading models get k-means starts. The others start from the best clusters."""
MANY_COMPONENTS = 8
"""From this k on, sizes are skipped and few models are tried, since each fit costs more."""
LOOKAHEAD_FACTORS = (2, 4)
"""Many small clusters can look like noise until most have a component, so also look far ahead."""
MARGIN = 10.0
"""A rough fit this close to the best, in the criterion, may overtake it with more work."""
RIVALS = 6
"""Where starts disagree, so many other models get moves, as a rough fit may be far off."""
LEAST_MEAN_ROWS = 3
"""With fewer rows to a component, a shared covariance shrinks to the distance between neighbours
and wins on any data. Sizes that the caller names are exempt."""
MANY_ROWS, ROWS_PER_COLUMN = 30, 5
"""The criteria assume many rows. Below either bound, they get the correction for small samples."""

# Limits of work, in iterations times components. They make the search end, whatever the clock says.
WALKING_WORK = 40_000
"""For raising k. It reaches 20 to 35 components."""
STEADY_FACTOR = 5
"""Times as much is allowed while there are signs of more clusters. That reaches over 100."""
SETTLING_WORK = 6_000
"""For the moves, per component of the leader, counting at least ten."""
GROWING_WORK = 10_000
"""For adding, on all rows, what the sample missed. Each pass is costly there."""

# Split and merge.
USUAL_STARTS = 5
"""More k-means starts gain less than the same work spent on moves."""
AGREEING_STARTS, SAME_OPTIMUM = 2, 1e-3
"""If so many starts end this near the best fit, per row, the problem is easy. It then gets no more
starts, and only the moves that gain more than chance."""
EXCHANGES, GROWING_DETOURS, SHRINKING_DETOURS = 6, 20, 3
"""Moves of each kind to try before giving up. Later ones, in order of promise, rarely gain."""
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
"""Searches after the first. One outlier can hide a smaller one, but tails never run out."""
