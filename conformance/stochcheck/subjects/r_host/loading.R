# Read the adapter, and say what it is.

load_subject <- function(file) {
  # Functions then remember their files, also those that the adapter sources in turn.
  options(keep.source = TRUE)
  lines <- sub("^\xef\xbb\xbf", "", readLines(file, warn = FALSE), useBytes = TRUE)
  code <- parse(text = lines, srcfile = srcfilecopy(file, lines))
  for (statement in code) eval(statement, globalenv())

  functions <- Filter(is.function, mget(ls(globalenv()), globalenv()))
  sources <- unlist(lapply(functions, utils::getSrcFilename, full.names = TRUE), use.names = FALSE)
  precision <- get0("PRECISION", globalenv(), mode = "character", inherits = FALSE, ifnotfound = "float64")
  limits <- get0("LIMITS", globalenv(), mode = "list", inherits = FALSE)
  greeting <- list(
    operations = as.list(as.character(names(functions))),
    precision = precision,
    versions = c(list(R = as.character(getRversion())), package_versions(code)),
    sources = as.list(unique(normalizePath(c(file, sources), mustWork = FALSE)))
  )
  c(greeting, if (length(names(limits))) list(limits = rapply(limits, as_json, how = "replace")))
}

# A vector as a number in the line, or as a list of them, and not as an array.
as_json <- function(values) {
  items <- if (is.numeric(values)) lapply(unname(values), scalar) else as.list(unname(values))
  if (length(items) == 1) items[[1]] else items
}

# The packages that are attached, or that the code names before `::`, other than those that are part of R.
package_versions <- function(code) {
  tokens <- utils::getParseData(code)
  named <- unique(c(.packages(), tokens$text[tokens$token == "SYMBOL_PACKAGE"]))
  found <- lapply(sapply(sort(named), identity), function(name) suppressWarnings(utils::packageDescription(name)))
  lapply(Filter(function(one) is.list(one) && !identical(one$Priority, "base"), found), `[[`, "Version")
}
