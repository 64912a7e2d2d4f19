"""The mixture, its covariance models, and the criteria that compare fits."""
