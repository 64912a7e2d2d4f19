# Usage: Rscript mclust.R FOLDER n d k iterations. Prints the seconds, and writes the fitted means.
suppressMessages(library(mclust))
arguments <- commandArgs(trailingOnly = TRUE)
size <- as.integer(arguments[2:5])
n <- size[1]; d <- size[2]; k <- size[3]
read <- function(name, count) matrix(readBin(file.path(arguments[1], name), "double", d * count), d)
rows <- t(read("rows.bin", n))
identity <- array(diag(d), c(d, d, k))
variance <- list(modelName = "VVV", d = d, G = k, sigma = identity, cholsigma = identity)
start <- list(pro = rep(1 / k, k), mean = read("start.bin", k), variance = variance)

began <- Sys.time()
z <- estepVVV(rows, start)$z
fit <- meVVV(rows, z, control = emControl(tol = c(0, 0), itmax = size[4]))
cat(as.numeric(Sys.time() - began, units = "secs"), "\n")
writeBin(as.vector(fit$parameters$mean), file.path(arguments[1], "fitted.bin"))
