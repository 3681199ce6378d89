// The machine's limits on two threads: fused multiply-adds, and reading from memory.
//   g++ -O2 -march=native -pthread bench/limits.cpp -o limits && ./limits
#include <sys/mman.h>

#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <thread>

using Lanes = double __attribute__((vector_size(64)));

volatile double sink = 0;

template <class Job>
double seconds_on_two_threads(const Job& job) {
  const auto start = std::chrono::steady_clock::now();
  std::thread other(job, 1);
  job(0);
  other.join();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

int main() {
  constexpr long kSteps = 50000000;
  const double arithmetic = seconds_on_two_threads([](long) {
    const Lanes factor = Lanes{} + sink;
    Lanes sums[16];
    for (int i = 0; i < 16; ++i) sums[i] = factor + static_cast<double>(i);
    for (long step = 0; step < kSteps; ++step) {
#pragma GCC unroll 16
      for (Lanes& sum : sums) sum = sum * factor + factor;
    }
    for (const Lanes& sum : sums) sink = sum[0];
  });
  std::printf("%.0f GFLOP/s\n", 2.0 * kSteps * 16 * 8 * 2 / arithmetic / 1e9);

  constexpr std::size_t kBytes = std::size_t{400} << 20U;
  constexpr long kHalf = kBytes / sizeof(Lanes) / 2;
  auto* data = static_cast<Lanes*>(std::aligned_alloc(std::size_t{2} << 20U, kBytes));
  madvise(data, kBytes, MADV_HUGEPAGE);
  std::memset(data, 1, kBytes);
  const double reading = seconds_on_two_threads([data](long half) {
    Lanes sum{};
    for (long i = 0; i < 10 * kHalf; ++i) sum += data[half * kHalf + i % kHalf];
    sink = sum[0] + sum[7];
  });
  std::printf("%.0f GB/s\n", 10.0 * kBytes / reading / 1e9);
  std::free(data);
}
