# Writes data/ from the CSV files here. Run it from the package root.
# R/data.R gives the origin of each.

five_subjects <- read.csv("data-raw/five_subjects.csv")
save(five_subjects, file = "data/five_subjects.rda", compress = "xz")

digits <- read.csv("data-raw/digits.csv")
digits$digit <- factor(digits$digit)
save(digits, file = "data/digits.rda", compress = "xz")
