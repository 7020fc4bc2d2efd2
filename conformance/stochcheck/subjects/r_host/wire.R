# Messages as bytes: one line of JSON, then the arrays that it points to.

VERSION <- 1

# Marks a number to be written into the line itself. All others travel as arrays, which keeps them exact.
scalar <- function(number) structure(number, class = "stochcheck_scalar")

row_major <- function(values) as.vector(if (length(dim(values)) > 1) aperm(values) else values)

# Rebuild a parsed line's value. `special` builds the objects other than arrays that are marked "$".
decode <- function(value, payload, special) {
  if (!is.list(value)) {
    return(if (is.integer(value)) as.double(value) else value)
  }
  if (!is.null(value[["$"]])) {
    return(if (value[["$"]] == "array") read_array(value, payload) else special(value))
  }
  items <- lapply(value, decode, payload, special)
  numbers <- is.null(names(items)) && all(vapply(items, function(item) is.numeric(item) && length(item) == 1, NA))
  if (numbers) as.double(unlist(items)) else items
}

read_array <- function(pointer, payload) {
  shape <- as.double(unlist(pointer$shape))
  count <- prod(shape)
  width <- if (pointer$dtype %in% c("float64", "int64")) 8 else 4
  bytes <- payload[pointer$offset + seq_len(count * width)]
  values <- if (pointer$dtype == "int64") {
    # R has no such integers, but a double holds any that is sent.
    quarters <- matrix(readBin(bytes, "integer", 4 * count, 2, signed = FALSE, endian = "little"), 4)
    top <- quarters[4, ] - 65536 * (quarters[4, ] >= 32768)
    ((top * 65536 + quarters[3, ]) * 65536 + quarters[2, ]) * 65536 + quarters[1, ]
  } else {
    readBin(bytes, if (pointer$dtype == "int32") "integer" else "double", count, width, endian = "little")
  }
  if (length(shape) > 1) aperm(array(values, rev(shape))) else values
}

send <- function(message, connection) {
  arrays <- list()
  size <- 0

  json <- function(value) {
    if (is.null(value)) {
      "null"
    } else if (inherits(value, "stochcheck_scalar")) {
      sprintf("%.17g", unclass(value))
    } else if (is.numeric(value) || is.logical(value)) {
      point_to(value)
    } else if (is.character(value) && length(value) == 1) {
      quoted(value)
    } else if (!is.list(value)) {
      quoted(paste0("<", class(value)[1], ">"))
    } else if (is.null(names(value))) {
      paste0("[", paste(vapply(value, json, ""), collapse = ","), "]")
    } else {
      paste0("{", paste0(quoted(names(value)), ":", vapply(value, json, ""), collapse = ",", recycle0 = TRUE), "}")
    }
  }

  point_to <- function(value) {
    shape <- if (is.null(dim(value))) length(value) else dim(value)
    pointer <- '{"$":"array","dtype":"float64","shape":[%s],"offset":%.0f}'
    pointer <- sprintf(pointer, paste(sprintf("%.0f", shape), collapse = ","), size)
    arrays[[length(arrays) + 1]] <<- as.double(row_major(value))
    size <<- size + 8 * length(value)
    pointer
  }

  line <- json(message)
  line <- sprintf('{"bytes":%.0f,%s\n', size, substring(line, 2, nchar(line)))
  writeBin(charToRaw(line), connection)
  for (values in arrays) writeBin(values, connection, endian = "little")
  flush(connection)
}

# JSON strings, in ASCII so that no locale can spoil them. Written out here because jsonlite may be what is missing.
quoted <- function(texts) {
  vapply(texts, USE.NAMES = FALSE, FUN.VALUE = "", function(text) {
    if (!grepl("[^A-Za-z0-9_]", text, useBytes = TRUE)) {
      return(paste0('"', text, '"'))
    }
    if (!validUTF8(text)) text <- iconv(text, "latin1", "UTF-8")
    units <- readBin(iconv(text, "UTF-8", "UTF-16LE", toRaw = TRUE)[[1]], "integer", 4000, 2, FALSE, "little")
    paste0('"', paste(sprintf("\\u%04x", units), collapse = ""), '"')
  })
}
