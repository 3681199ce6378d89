# Installs the dependencies and the package, and runs the textbook example.
# Run it from the package root.

source("tools/dependencies.R")
install_with(requirements(c("Imports", "LinkingTo")))

library(briskpca)
fit <- pca_power(five_subjects[paste0("x", 1:5)], cutoff = 0.8)
print(summary(fit))
print(pca_formula(fit))
ggplot2::ggsave("example.png", pca_plot_biplot(fit), width = 6, height = 4, dpi = 120)
cat("\nThe biplot is in example.png.\n")
