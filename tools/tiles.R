# Judges the inner loops of the NEON tiles, in assembly listings of src/simd/baseline.cpp.
# tools/cross runs it. No loop may spill a register. Those that arithmetic bounds must also read
# nothing from the stack, and reach 80% of the multiply-add rate. The thin tiles wait for memory.

least_rate <- 0.8
sums_per_tile <- 24L
processors <- c("apple-m1", "neoverse-n1", "neoverse-v2")
bound_by_arithmetic <- c(
  column_tile = TRUE, dot_tile = TRUE, thin_tile = FALSE, thin_dot_tile = FALSE
)

# The loops without inner labels, each named after the function that holds it.
inner_loops <- function(lines) {
  lines <- sub("\\s*//.*", "", lines)
  labels <- grep("^[^[:space:]]+:", lines)
  functions <- grep("^_Z.*:", lines)
  loops <- Map(function(first, last) {
    block <- lines[first:last]
    back <- which(endsWith(block, paste0("\t", sub(":", "", block[1L]))))
    if (length(back) > 0L) block[seq_len(back[1L])]
  }, labels, c(labels[-1L], length(lines)))
  names(loops) <- c("", lines[functions])[findInterval(labels, functions) + 1L]
  Filter(length, loops)
}

multiply_adds <- function(loop) grep("\tfmla\t", loop, value = TRUE)

cycles <- function(loop, processor) {
  arguments <- c("-mtriple=aarch64", paste0("-mcpu=", processor), "-iterations=500")
  report <- system2("llvm-mca-19", arguments, stdout = TRUE, input = loop)
  as.double(sub(".*:", "", grep("^Total Cycles", report, value = TRUE)))
}

judge_tile <- function(tile, loops, listing) {
  # A mangled name starts with its length.
  own <- loops[grepl(paste0("loops", nchar(tile), tile), names(loops))]
  whole <- Filter(function(loop) length(multiply_adds(loop)) == sums_per_tile, own)
  if (length(whole) != 1L) stop(listing, " has ", length(whole), " whole loops of ", tile, ".")
  loop <- whole[[1L]]
  rates <- vapply(processors, function(processor) {
    cycles(multiply_adds(loop), processor) / cycles(loop, processor)
  }, 1)
  on_stack <- grep("\t[qd][0-9]+, .*\\[(sp|x29)", loop, value = TRUE)
  spills <- sum(startsWith(on_stack, "\tst"))
  reloads <- length(on_stack) - spills
  at_full_rate <- reloads == 0L && all(rates >= least_rate)
  passes <- spills == 0L && (at_full_rate || !bound_by_arithmetic[[tile]])
  data.frame(listing, tile, spills, reloads, t(round(rates, 2L)), passes, check.names = FALSE)
}

judge_listing <- function(path) {
  loops <- inner_loops(readLines(path))
  do.call(rbind, lapply(names(bound_by_arithmetic), judge_tile, loops, basename(path)))
}

verdicts <- do.call(rbind, lapply(commandArgs(trailingOnly = TRUE), judge_listing))
print(verdicts, row.names = FALSE)
quit(status = as.integer(!all(verdicts$passes)))
