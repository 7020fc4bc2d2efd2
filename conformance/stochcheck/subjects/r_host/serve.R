# The subject's side of the protocol, for R: `Rscript serve.R ADAPTER.R`. It needs only jsonlite.
#
# The adapter is read into the global environment. The host lives beside that, on the base package alone, so that
# neither's names can hide the other's.
local(envir = new.env(parent = baseenv()), {
  here <- dirname(sub("^--file=", "", grep("^--file=", commandArgs(), value = TRUE)[1]))
  # Rscript passes a space in its script's path as "~+~".
  here <- gsub("~+~", " ", here, fixed = TRUE)
  for (part in c("wire.R", "arguments.R", "loading.R")) sys.source(file.path(here, part), environment())

  # Seconds after which a batch of repeats is answered, so that the time limit bounds one call and not many.
  REPLY_EVERY <- 0.05
  now <- function() proc.time()[[3]]

  # An R value may be both named and ordered, and only the suite knows which is meant, so it gets both.
  # A long vector's names are those of its data, and would be slow to send.
  MOST_NAMES <- 100
  reply_with <- function(result) {
    nameable <- is.list(result) || (is.numeric(result) && length(result) <= MOST_NAMES)
    if (!nameable || length(names(result)) == 0) {
      return(list(result = result))
    }
    list(result = unname(result), names = as.list(names(result)))
  }

  answer <- function(request, payload) {
    if (!is.null(request$seed)) seed_generator(unlist(request$seed))
    if (!is.null(request$driver)) decline("objects can be checked only in Python")
    subject <- get(request$operation, globalenv())
    given <- arguments_for(subject, lapply(request$arguments, decode, payload, build_argument))
    # Called by a short name, so that an error's call does not spell out the arguments.
    call_once <- function() do.call("subject", given)
    started <- now()
    reply <- if (is.null(request[["repeat"]])) {
      reply_with(call_once())
    } else {
      repeat_calls(call_once, request[["repeat"]], request$parts)
    }
    c(reply, list(seconds = scalar(now() - started)))
  }

  repeat_calls <- function(call_once, times, parts) {
    deadline <- now() + REPLY_EVERY
    calls <- list()
    while (length(calls) == 0 || (length(calls) < times && now() < deadline)) {
      result <- call_once()
      members <- if (parts > 1 && is.list(result)) result else list(result)
      if (length(members) != parts || !all(vapply(members, is.numeric, NA))) {
        return(reply_with(result)) # For the suite to say what is wrong with it.
      }
      calls[[length(calls) + 1]] <- lapply(members, row_major)
    }
    list(parts = lapply(seq_len(parts), function(index) {
      part <- lapply(calls, `[[`, index)
      list(values = unlist(part), lengths = lengths(part))
    }))
  }

  decline <- function(reason = "not implemented") {
    stop(errorCondition(reason, class = "stochcheck_declined"))
  }

  # The value of `reply`, or the reply that reports its error.
  guarded <- function(reply) {
    tryCatch(reply, error = function(error) {
      message <- paste(conditionMessage(error), collapse = "\n")
      exhausted <- grepl("cannot allocate|could not allocate|memory exhausted|bad_alloc", message)
      kind <- if (inherits(error, "stochcheck_declined")) "declined" else if (exhausted) "memory" else "raised"
      where <- conditionCall(error)
      trace <- if (is.null(where)) "" else paste("  in", deparse(where, nlines = 1))
      missing <- if (inherits(error, "packageNotFoundError")) error$package else ""
      list(error = list(kind = kind, message = message, trace = trace, missing = missing))
    })
  }

  requests <- file(Sys.getenv("STOCHCHECK_REQUESTS"), "rb", raw = TRUE)
  replies <- file(Sys.getenv("STOCHCHECK_REPLIES"), "wb", raw = TRUE)
  # In English, since running out of memory is known only by its message.
  Sys.setenv(LANGUAGE = "en")
  attach(list(decline = decline), name = "stochcheck")

  greeting <- guarded({
    loadNamespace("jsonlite")
    load_subject(commandArgs(trailingOnly = TRUE)[1])
  })
  send(c(list(protocol = scalar(VERSION)), greeting), replies)
  while (is.null(greeting$error) && length(line <- readLines(requests, n = 1, encoding = "UTF-8"))) {
    request <- jsonlite::parse_json(line)
    payload <- readBin(requests, "raw", request$bytes)
    send(guarded(answer(request, payload)), replies)
  }
})
