destination: site
template:
  bootstrap: 5

reference:
  - title: Check the data
    contents: [pca_screen, pca_adequacy, pca_matrix]
  - title: Fit
    contents: [pca_fit, pca_mixed, pca_cov, update.briskpca]
  - title: Choose, rotate and name the components
    contents: [summary.briskpca, pca_retain, pca_rotate, pca_label]
  - title: Read the components
    contents: [pca_loadings, pca_contributions, pca_categories, pca_supplementary]
  - title: See how far they hold
    contents: [pca_bootstrap, pca_compare, pca_outliers]
  - title: Score people
    contents: [predict.briskpca, pca_scales, pca_quantiles, pca_formula, pca_sql, pca_reconstruct]
  - title: Work across hospitals, or with large data
    contents: [pca_moments, pca_fit.briskpca_moments, pca_share, pca_drift, pca_engines]
  - title: Draw
    contents: ['starts_with("pca_plot")', 'starts_with("autoplot.briskpca")']
  - title: Publish, and pass on to other packages
    contents: [pca_table, pca_report, tidy.briskpca, tidy.briskpca_bootstrap, step_briskpca]
  - title: Fit another model
    contents: [pca_kernel, pca_robust, pca_sparse, pca_probabilistic]
  - title: Look up how a fit works
    contents:
      [pca_formulas, pca_adjustment, pca_missing, pca_imputations, pca_correlations, pca_solvers,
       briskpca-fit, pca_limits]
  - title: Data
    contents: [five_subjects, digits]

articles:
  - title: Guides
    navbar: ~
    contents: [briskpca, questionnaire, wealth-index, clinical, large-data, coming-from]
  - title: Examples
    contents: [five-subjects, five-subjects-ja, textbook-tables, examples]
