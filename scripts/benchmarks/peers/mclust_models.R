# Usage: Rscript mclust_models.R ROWS.csv, with labels in the last column. From those labels, prints
# each covariance model's code, log-likelihood and number of parameters.
suppressMessages(library(mclust))
table <- read.csv(commandArgs(TRUE)[1], header = FALSE)
rows <- table[, -ncol(table)]
z <- unmap(table[, ncol(table)])
for (model in mclust.options("emModelNames")) {
  fit <- me(rows, model, z, control = emControl(tol = c(1e-10, 1e-10)))
  cat(model, sprintf("%.6f", fit$loglik), nMclustParams(model, ncol(rows), ncol(z)), "\n")
}
