# Usage: Rscript mclust_auto.R ROWS.csv. Prints the model, k, BIC, seconds and each row's label.
suppressMessages(library(mclust))
rows <- read.csv(commandArgs(TRUE)[1], header = FALSE)
set.seed(1)
seconds <- system.time(fit <- Mclust(rows, verbose = FALSE))[["elapsed"]]
cat(fit$modelName, fit$G, sprintf("%.6f", -fit$bic), seconds, fit$classification, "\n")
