# Usage: Rscript mclust_bootstrap.R ROWS.csv, whose last column is k. For the model VVV, prints: the
# labels; seconds and standard errors of the ordinary bootstrap; the same of the weighted one;
# and the seconds, statistic and p-value of the test of 1 against 2 components.
suppressMessages(library(mclust))
table <- read.csv(commandArgs(TRUE)[1], header = FALSE)
rows <- table[, -ncol(table)]
k <- table[1, ncol(table)]
count <- 999
set.seed(1)
fit <- Mclust(rows, k, "VVV", verbose = FALSE)
cat(fit$classification, "\n")
for (type in c("bs", "wlbs")) {
  time <- system.time(b <- MclustBootstrap(fit, count, type, verbose = FALSE))
  errors <- sapply(1:k, function(c) {
    deviations <- t(sqrt(apply(b$variance[, , , c], 1, diag)))
    apply(cbind(b$pro[, c], b$mean[, , c], deviations), 2, sd)
  })
  cat(time[["elapsed"]], errors, "\n")
}
time <- system.time(test <- mclustBootstrapLRT(rows, "VVV", count, maxG = 1, verbose = FALSE))
cat(time[["elapsed"]], test$obs, test$p.value, "\n")
