# Usage: Rscript mclust_sets.R FOLDER. Writes the public sets that come with R, class first.
suppressMessages(library(mclust))
put <- function(name, class, rows) {
  write.csv(cbind(class, rows), file.path(commandArgs(TRUE)[1], paste0(name, ".csv")), row.names = FALSE)
}
data(banknote, thyroid, diabetes, GvHD, package = "mclust")
put("crabs", paste(MASS::crabs$sp, MASS::crabs$sex), MASS::crabs[, 4:8])
put("banknote", banknote[, 1], banknote[, -1])
put("thyroid", thyroid[, 1], thyroid[, -1])
put("diabetes", diabetes[, 1], diabetes[, -1])
put("faithful", NA, faithful)
put("geyser", NA, MASS::geyser)
put("quakes", NA, quakes)
put("GvHD.pos", NA, GvHD.pos)
