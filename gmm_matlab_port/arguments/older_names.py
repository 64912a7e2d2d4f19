"""The names that earlier releases of MATLAB used, and their present ones."""

OLDER_NAMES = {
    "CovType": "CovarianceType",
    "DistName": "DistributionName",
    "HeaderLines": "NumHeaderLines",
    "Iters": "NumIterations",
    "NComponents": "NumComponents",
    "NDimensions": "NumVariables",
    "NlogL": "NegativeLogLikelihood",
    "NPoints": "NumPoints",
    "PComponents": "ComponentProportion",
    "RandnAlg": "NormalTransform",
    "Regularize": "RegularizationValue",
    "RegV": "RegularizationValue",
    "SharedCov": "SharedCovariance",
    "Width": "Bandwidth",
}
