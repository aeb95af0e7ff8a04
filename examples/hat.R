# The one-sided set `hat` in base R. Test it with:
#   verisci conform hat --command "Rscript examples/hat.R"

hat <- function(x, s, snr, sigma, alpha, alpha_prime, delta) {
  d <- length(x)
  level <- alpha - alpha_prime
  miss <- qnorm(alpha_prime / s)
  kappa_star <- qnorm(delta) - miss
  kappa_hat <- -qnorm(level / d) - miss
  tail <- if (snr < max(kappa_star, kappa_hat)) {
    level / d
  } else {
    (level - (d - s) * pnorm(snr + miss, lower.tail = FALSE)) / s
  }
  margin <- qnorm(tail, lower.tail = FALSE)
  selected <- x / sigma >= max(miss + snr, qnorm(delta))
  list(
    selected = selected,
    lower = ifelse(selected, pmax(x - margin * sigma, 0), 0),
    upper = ifelse(selected, Inf, 0)
  )
}

# A case is a flat JSON object of numbers and one array, so no package is needed to read it.
read_case <- function(line) {
  fields <- strsplit(gsub("[][{} ]", "", line), '"', fixed = TRUE)[[1]][-1]
  values <- strsplit(sub(":", "", fields[c(FALSE, TRUE)]), ",", fixed = TRUE)
  setNames(lapply(values, as.numeric), fields[c(TRUE, FALSE)])
}

numbers <- function(v) paste(ifelse(is.finite(v), sprintf("%.17g", v), "null"), collapse = ",")

input <- file("stdin", "r")
while (length(line <- readLines(input, n = 1)) > 0) {
  fit <- do.call(hat, read_case(line))
  cat('{"selected":[', paste(tolower(fit$selected), collapse = ","),
      '],"lower":[', numbers(fit$lower), '],"upper":[', numbers(fit$upper), "]}\n", sep = "")
  flush(stdout())
}
