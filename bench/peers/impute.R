# Fills a coded table (see cases.py) with missForest or mice, for run.py.
#
#   Rscript impute.R METHOD CODED.csv FILLED.csv SECONDS.txt CORES

with_missforest <- function(table, cores) {
  missForest::missForest(table, num.threads = cores)$ximp
}

# mice makes random draws, so its best guess is the mean or the mode of its usual five. Each chain
# runs on one core. Columns that it would drop as collinear or constant are kept.
with_mice <- function(table, cores) {
  chain <- function(seed) {
    mice::complete(mice::mice(table, m = 1, seed = seed, printFlag = FALSE,
                              remove.collinear = FALSE, remove.constant = FALSE))
  }
  draws <- parallel::mclapply(1:5, chain, mc.cores = cores, mc.preschedule = FALSE)
  for (draw in draws) if (!is.data.frame(draw)) stop(draw)
  for (name in names(table)) {
    values <- sapply(draws, function(draw) as.numeric(draw[[name]]))
    if (is.factor(table[[name]])) {
      choices <- levels(table[[name]])
      votes <- sapply(seq_along(choices), function(level) rowSums(values == level))
      table[[name]] <- choices[max.col(votes, ties.method = "first")]
    } else {
      table[[name]] <- rowMeans(values)
    }
  }
  table
}

arguments <- commandArgs(trailingOnly = TRUE)
method <- arguments[1]
if (!requireNamespace(method, quietly = TRUE)) quit(status = 3)  # not installed
impute <- list(missForest = with_missforest, mice = with_mice)[[method]]

table <- read.csv(arguments[2], colClasses = "numeric")
categories <- startsWith(names(table), "c")
table[categories] <- lapply(table[categories], factor)

set.seed(1)
seconds <- system.time(filled <- impute(table, as.integer(arguments[5])))[["elapsed"]]
write.csv(filled, arguments[3], row.names = FALSE)
writeLines(as.character(seconds), arguments[4])
