#include "covariance/polychoric.h"

#include <atomic>
#include <utility>

#include "core/failure.h"
#include "covariance/normal.h"

namespace briskpca {
namespace {

// Rectangles have absolute errors near 1e-15, so smaller ones than this are computed apart.
constexpr double kRemoteProbability = 1e-8;

// Estimates stay within this bound, which a table without a discordant pair of rows reaches.
constexpr double kMostCorrelation = 0.9999;
constexpr double kCorrelationTolerance = 1e-10;

// The derivative of a log-likelihood in rho, and an estimate of minus its second derivative.
struct LikelihoodSlope {
  double slope = 0;
  double information = 0;
};

// An observation that rho makes impossible to working precision asks for a smaller |rho|.
LikelihoodSlope impossible_at(double rho) { return {-std::copysign(kInfinity, rho), 1}; }

// A scoring step and then secant steps, kept inside a bracket of the maximum.
template <class Slope>
double most_likely_correlation(double start, const Slope& slope_at) {
  double low = -kMostCorrelation;
  double high = kMostCorrelation;
  double rho = std::clamp(start, -0.95, 0.95);
  double last_rho = kNaN;
  double last_slope = kNaN;
  for (int step = 0; high - low > kCorrelationTolerance; ++step) {
    const auto [slope, information] = slope_at(rho);
    (slope > 0 ? low : high) = rho;
    const double secant = (last_slope - slope) / (rho - last_rho);
    const double next = rho + slope / (secant > 0 && std::isfinite(secant) ? secant : information);
    if (std::abs(next - rho) < kCorrelationTolerance) return next;
    last_slope = slope;
    last_rho = std::exchange(rho, next > low && next < high && step < 20 ? next : (low + high) / 2);
  }
  return rho;
}

// The levels of a column that have weight, numbered from 1 with 0 for absent, and their cuts.
struct Categories {
  Categories() = default;
  Categories(const Levels& column, const double* weights) : of_row(column.codes.size()) {
    const Vector masses = column.masses(weights);
    const std::vector<Index> used = which(masses.size(), [&](Index l) { return masses(l) > 0; });
    std::vector<std::uint8_t> numbers(masses.size() + 1);
    cuts = Vector::Constant(static_cast<Index>(used.size()) + 1, kInfinity);
    cuts(0) = -kInfinity;
    for (Index c = 0; c < count(); ++c) {
      numbers[used[c] + 1] = static_cast<std::uint8_t>(c + 1);
      if (c > 0)
        cuts(c) =
            normal_cut(masses.head(used[c]).sum(), masses.tail(masses.size() - used[c]).sum());
    }
    std::transform(column.codes.begin(), column.codes.end(), of_row.begin(),
                   [&](int code) { return numbers[code + 1]; });
  }

  Index count() const { return cuts.size() - 1; }

  std::vector<std::uint8_t> of_row;
  Vector cuts;
};

Matrix cross_table(const Categories& x, const Categories& y, const double* weights) {
  Matrix cells = Matrix::Zero(x.count() + 1, y.count() + 1);
  for (std::size_t i = 0; i < x.of_row.size(); ++i)
    cells(x.of_row[i], y.of_row[i]) += weights != nullptr ? weights[i] : 1;
  return cells.bottomRightCorner(x.count(), y.count());
}

// Whether no two rows of the data are in opposite orders on the two variables.
bool is_staircase(const Matrix& table) {
  Index reached = 0;
  for (Index j = 0; j < table.cols(); ++j) {
    for (Index i = 0; i < table.rows(); ++i) {
      if (table(i, j) == 0) continue;
      if (i < reached) return false;
      reached = i;
    }
  }
  return true;
}

// The most weight that independence would put in an empty corner of the table.
double largest_unmet_expectation(const Matrix& table, const Matrix& expected) {
  double largest = 0;
  for (const bool top : {true, false}) {
    for (const bool left : {true, false}) {
      for (Index rows = 1; rows < table.rows(); ++rows) {
        const auto corner = [&](const Matrix& m, Index cols) {
          return m.block(top ? 0 : m.rows() - rows, left ? 0 : m.cols() - cols, rows, cols);
        };
        for (Index cols = 1; cols < table.cols() && corner(table, cols).isZero(0); ++cols)
          largest = std::max(largest, corner(expected, cols).sum());
      }
    }
  }
  return largest;
}

// A staircase puts the estimate at 1 or -1. If the table is 2 x 2, or chance would often leave its
// corner empty, it moves towards independence until that holds half an observation.
bool fill_empty_corner(Matrix& table, double observation) {
  // A corner that expects three observations is empty once in twenty times.
  constexpr double kConvincing = 3;
  if (!is_staircase(table) && !is_staircase(table.colwise().reverse())) return false;
  const bool one_to_one = (table.array() > 0).count() == std::min(table.rows(), table.cols());
  const Matrix expected = table.rowwise().sum() * (table.colwise().sum() / table.sum());
  const double unmet = largest_unmet_expectation(table, expected) / observation;
  if (one_to_one || unmet == 0 || (table.size() > 4 && unmet >= kConvincing)) return false;
  table += std::min(0.5 / unmet, 1.0) * (expected - table);
  return true;
}

double polychoric(const Matrix& table, const Vector& row_cuts, const Vector& col_cuts,
                  double start) {
  if (is_staircase(table)) return kMostCorrelation;
  if (is_staircase(table.colwise().reverse())) return -kMostCorrelation;
  const Matrix shares = table / table.sum();
  return most_likely_correlation(start, [&](double rho) {
    const Rectangles cells = normal_rectangles(row_cuts, col_cuts, rho);
    LikelihoodSlope sum;
    for (Index j = 0; j < shares.cols(); ++j) {
      for (Index i = 0; i < shares.rows(); ++i) {
        if (shares(i, j) == 0) continue;
        double probability = cells.probability(i, j);
        if (probability < kRemoteProbability)
          probability = remote_rectangle(row_cuts, col_cuts, i, j, rho);
        if (!(probability > 1e-300)) return impossible_at(rho);
        const double score = cells.slope(i, j) / probability;
        sum.slope += shares(i, j) * score;
        sum.information += shares(i, j) * score * score;
      }
    }
    return sum;
  });
}

// Given z, the variable behind y is normal with mean rho z and variance 1 - rho^2.
double polyserial(Runtime& runtime, const Levels& x, double mean, double sd, const Categories& y,
                  const double* weights, double start) {
  return most_likely_correlation(start, [&](double rho) {
    runtime.checkpoint();
    const double spread = std::sqrt((1 - rho) * (1 + rho));
    LikelihoodSlope sum;
    for (std::size_t i = 0; i < x.codes.size(); ++i) {
      const double weight = weights != nullptr ? weights[i] : 1;
      if (x.codes[i] == Levels::kAbsent || y.of_row[i] == 0 || weight == 0) continue;
      const double z = (x.values[x.codes[i]] - mean) / sd;
      const auto standard = [&](double cut) { return (cut - rho * z) / spread; };
      const auto edge = [&](double cut) {
        return std::isinf(cut) ? 0 : normal_density(standard(cut)) * (rho * cut - z);
      };
      const double low = y.cuts(y.of_row[i] - 1);
      const double high = y.cuts(y.of_row[i]);
      const double probability = normal_between(standard(low), standard(high));
      if (!(probability > 1e-300)) return impossible_at(rho);
      const double score = (edge(high) - edge(low)) / (probability * spread * spread * spread);
      sum.slope += weight * score;
      sum.information += weight * score * score;
    }
    return sum;
  });
}

}  // namespace

SparseTables latent_correlations(Runtime& runtime, const std::vector<Levels>& columns,
                                 const std::vector<std::uint8_t>& ordinal, const Prepared& prepared,
                                 const Preprocessing& options, Matrix& correlations) {
  const Index p = correlations.rows();
  const Sample& sample = prepared.sample;
  const double* weights = options.weights;
  std::vector<Categories> categories(p);
  runtime.for_each(p, volume(sample.size(), p, 16), [&](Index j) {
    if (ordinal[j] != 0) categories[j] = Categories(columns[j], weights);
  });
  const double total = sample.weight({0, sample.size()});
  const double observation = total * sample.largest_weight() /
                             options.count(sample, total, static_cast<double>(sample.size()));

  std::atomic<Index> filled{0};
  const auto estimate = [&](Index i, Index j) {
    if (ordinal[i] == 0) std::swap(i, j);
    if (ordinal[j] == 0) {
      return polyserial(runtime, columns[j], prepared.normalized.center(j), prepared.scale(j),
                        categories[i], weights, correlations(i, j));
    }
    Matrix table = cross_table(categories[i], categories[j], weights);
    if (fill_empty_corner(table, observation)) ++filled;
    return polychoric(table, categories[i].cuts, categories[j].cuts, correlations(i, j));
  };
  runtime.begin_stage("Estimating polychoric correlations", p * (p - 1) / 2);
  runtime.for_each(p, volume(p, p, 8 * sample.size() + 50000), [&](Index j) {
    for (Index i = j + 1; i < p; ++i) {
      if (ordinal[i] != 0 || ordinal[j] != 0)
        correlations(i, j) = correlations(j, i) = estimate(i, j);
      runtime.advance(1);
    }
  });
  const auto is_extreme = [&](Index j) {
    return (correlations.col(j).array().abs() > kMostCorrelation - 1e-6).count() > 1;
  };
  return {filled, which(p, is_extreme)};
}

}  // namespace briskpca
