// Times the Gram matrix and the scores without R, on each instruction set. `tools/cross speed`
// builds it for Linux and for Windows. Its argument is the number of threads.
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <utility>

#include "data/dense_source.h"
#include "data/preparation.h"
#include "linalg/product.h"

using namespace briskpca;

template <class Job>
void report(const char* name, const Matrix& x, int threads, const Job& job) {
  double best = kInfinity;
  for (int run = 0; run < 3; ++run) {
    const auto start = std::chrono::steady_clock::now();
    Runtime runtime(threads);
    job(runtime);
    const std::chrono::duration<double, std::milli> spent =
        std::chrono::steady_clock::now() - start;
    best = std::min(best, spent.count());
  }
  std::printf("%s %s %.0fx%.0f %.1f\n", simd().name, name, volume(x.rows(), 1), volume(x.cols(), 1),
              best);
}

int main(int count, char** arguments) {
  const int threads = count > 1 ? std::atoi(arguments[1]) : 1;
  for (const auto& [n, p] : {std::pair<Index, Index>{400000, 50}, {20000, 500}}) {
    Generator generator;
    Matrix x(n, p);
    Matrix loadings(p, p);
    fill_random(generator, x);
    fill_random(generator, loadings);
    Matrix scores = Matrix::Zero(n, p);
    const DenseSource source(n, columns_of(operand(x)));
    Runtime setup(threads);
    const Prepared prepared = prepare(setup, source, {});
    const auto a = source.standardized(prepared.sample, prepared.normalized);
    for (const InstructionSet* set : available_instruction_sets()) {
      select_instruction_set(set->name);
      report("gram", x, threads, [&](Runtime& runtime) { a->gram(runtime); });
      report("scores", x, threads,
             [&](Runtime& runtime) { a->times(runtime, operand(loadings), scores, nullptr); });
    }
  }
}
