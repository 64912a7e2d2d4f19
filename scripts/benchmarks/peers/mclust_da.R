# Usage: Rscript mclust_da.R ROWS.csv, whose last columns are the class and the fold. Prints the
# seconds and the accuracy of MclustDA, and then of its variant EDDA. A fold without a fit gives NA.
suppressMessages(library(mclust))
table <- read.csv(commandArgs(TRUE)[1], header = FALSE)
d <- ncol(table) - 2
class <- table[, d + 1]
fold <- table[, d + 2]
for (type in c("MclustDA", "EDDA")) {
  time <- system.time(right <- sapply(unique(fold), function(f) tryCatch({
    fit <- MclustDA(table[fold != f, 1:d], class[fold != f], modelType = type, verbose = FALSE)
    sum(as.character(predict(fit, table[fold == f, 1:d])$classification) == class[fold == f])
  }, error = function(e) NA)))
  cat(time[["elapsed"]], sum(right) / length(class), "\n")
}
