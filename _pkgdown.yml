destination: site
template:
  bootstrap: 5

reference:
  - title: Fit
    contents:
      - pca_screen
      - pca_fit
      - pca_cov
      - update.briskpca
      - briskpca-fit
      - pca_formulas
      - pca_solvers
      - pca_correlations
      - pca_missing
      - pca_imputations
      - pca_limits
  - title: Read a fit
    contents:
      [summary.briskpca, pca_label, pca_loadings, pca_formula, pca_contributions, pca_supplementary]
  - title: Apply a fit
    contents: [predict.briskpca, pca_reconstruct]
  - title: Questionnaires and clinical data
    contents:
      [pca_adequacy, pca_matrix, pca_retain, pca_rotate, pca_scales, pca_compare, pca_bootstrap,
       pca_outliers]
  - title: Categories
    contents: [pca_mixed, pca_categories, pca_quantiles]
  - title: Other models
    contents: [pca_kernel, pca_robust, pca_sparse, pca_probabilistic]
  - title: Large and distributed data
    contents: [pca_moments, pca_fit.briskpca_moments, pca_engines, pca_sql]
  - title: Plots
    contents: ['starts_with("pca_plot")', 'starts_with("autoplot.briskpca")']
  - title: Reports and other packages
    contents: [pca_table, pca_report, tidy.briskpca, tidy.briskpca_bootstrap, step_briskpca]
  - title: Data
    contents: [five_subjects, digits]

articles:
  - title: Guides
    navbar: ~
    contents: [briskpca, questionnaire, wealth-index, clinical, large-data, coming-from]
  - title: Examples
    contents: [five-subjects, textbook-tables, examples]
