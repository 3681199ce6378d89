# Judges the inner loops of the tiles, in assembly listings of src/simd/. tools/cross runs it.
# No loop may spill a register. On Arm, where emulation cannot time them, those that arithmetic
# bounds must also reach 80% of the multiply-add rate. The thin tiles wait for memory.

least_rate <- 0.8
arm_processors <- c("apple-m1", "neoverse-n1", "neoverse-v2")
bound_by_arithmetic <- c(
  column_tile = TRUE, dot_tile = TRUE, thin_tile = FALSE, thin_dot_tile = FALSE
)

# A store of a vector register to the stack, on Arm or x86.
spill <- "^\tst[a-z]+\t[qd][0-9]+, .*\\[(sp|x29)|^\tvmov[a-z0-9]+\t%[xyz]mm[0-9]+, .*[(]%r[sb]p[)]"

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

multiply_adds <- function(loop) grep("^\t(fmla|vfmadd[0-9]+pd)\t", loop, value = TRUE)

cycles <- function(loop, processor) {
  arguments <- c("-mtriple=aarch64", paste0("-mcpu=", processor), "-iterations=500")
  report <- system2("llvm-mca-19", arguments, stdout = TRUE, input = loop)
  as.double(sub(".*:", "", grep("^Total Cycles", report, value = TRUE)))
}

judge_tile <- function(tile, loops, listing) {
  # A mangled name starts with its length.
  own <- loops[grepl(paste0("loops", nchar(tile), tile), names(loops))]
  sums <- lengths(lapply(own, multiply_adds))
  if (!any(sums >= 12L)) stop(listing, " has no whole loop of ", tile, ".")
  loop <- own[[which.max(sums)]]
  on_arm <- any(startsWith(loop, "\tfmla"))
  rates <- vapply(arm_processors, function(processor) {
    if (on_arm) cycles(multiply_adds(loop), processor) / cycles(loop, processor) else NA
  }, 1)
  spills <- length(grep(spill, loop))
  slow <- on_arm && bound_by_arithmetic[[tile]] && any(rates < least_rate)
  data.frame(
    listing, tile, sums = max(sums), spills, t(round(rates, 2L)), passes = spills == 0L && !slow,
    check.names = FALSE
  )
}

judge_listing <- function(path) {
  loops <- inner_loops(readLines(path))
  do.call(rbind, lapply(names(bound_by_arithmetic), judge_tile, loops, basename(path)))
}

verdicts <- do.call(rbind, lapply(commandArgs(trailingOnly = TRUE), judge_listing))
print(verdicts, row.names = FALSE, width = 100L)
quit(status = as.integer(!all(verdicts$passes)))
