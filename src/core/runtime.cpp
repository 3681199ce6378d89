#include "core/runtime.h"

#include <cmath>
#include <fstream>
#include <system_error>
#include <utility>

#ifdef __linux__
#include <sched.h>
#endif

namespace briskpca {
namespace {

constexpr std::chrono::milliseconds kPollInterval{50};

// Unwinds a task after another one has failed.
struct Cancelled : std::exception {};

// Loops often follow each other within microseconds, sooner than a sleeping thread wakes.
template <class Condition>
bool spin_until(const Condition& ready) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::microseconds(300);
  while (!ready()) {
    if (std::chrono::steady_clock::now() > deadline) return false;
    std::this_thread::yield();
  }
  return true;
}

}  // namespace

int available_cores() {
#ifdef __linux__
  static const double quota = [] {
    std::ifstream limit("/sys/fs/cgroup/cpu.max");
    double allowed = 0;
    double period = 0;
    return limit >> allowed >> period ? std::ceil(allowed / period) : kInfinity;
  }();
  cpu_set_t mask;
  if (sched_getaffinity(0, sizeof mask, &mask) == 0) {
    return static_cast<int>(std::min<double>(CPU_COUNT(&mask), quota));
  }
#endif
  return std::max(1, static_cast<int>(std::thread::hardware_concurrency()));
}

Runtime::Runtime(int threads, Poll poll) : threads_(threads), poll_(std::move(poll)) {}

Runtime::~Runtime() {
  {
    const std::lock_guard<std::mutex> lock(mutex_);
    stopping_ = true;
    ++round_;
  }
  wake_.notify_all();
  for (std::thread& worker : workers_) worker.join();
}

void Runtime::checkpoint() {
  if (cancelled_) throw Cancelled();
  if (!poll_ || std::this_thread::get_id() != caller_) return;
  const Clock::time_point now = Clock::now();
  if (now - polled_ < kPollInterval) return;
  polled_ = now;
  const double fraction =
      stage_total_ > 0
          ? std::min(1.0, static_cast<double>(stage_done_) / static_cast<double>(stage_total_))
          : kNaN;
  poll_({stage_, fraction, std::chrono::duration<double>(now - started_).count()});
}

void Runtime::begin_stage(const char* name, Index total) {
  if (sharing_) return;
  stage_ = name;
  stage_total_ = total;
  stage_done_ = 0;
}

void Runtime::advance(Index amount) {
  stage_done_ += amount;
  checkpoint();
}

void Runtime::share(Index count, const std::function<void(Index)>& task) {
  try {
    while (static_cast<Index>(workers_.size()) + 1 < std::min<Index>(threads_, count)) {
      workers_.emplace_back([this, seen = round_.load()] { serve(seen); });
    }
  } catch (const std::system_error&) {
    // The system has no more threads to give; those already running do the same job.
    threads_ = static_cast<int>(workers_.size()) + 1;
  }
  {
    const std::lock_guard<std::mutex> lock(mutex_);
    sharing_ = true;
    task_ = &task;
    task_count_ = count;
    next_task_ = 0;
    open_ = true;
    ++round_;
  }
  wake_.notify_all();
  take_tasks();
  open_ = false;

  const auto idle = [this] { return busy_ == 0; };
  while (!spin_until(idle)) {
    {
      std::unique_lock<std::mutex> lock(mutex_);
      finished_.wait_for(lock, kPollInterval, idle);
    }
    try {
      checkpoint();
    } catch (...) {
      record_failure();
    }
  }
  sharing_ = false;
  cancelled_ = false;
  if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
}

void Runtime::serve(unsigned seen) {
  const auto called = [&] { return round_ != seen; };
  for (;;) {
    spin_until(called);
    std::unique_lock<std::mutex> lock(mutex_);
    wake_.wait(lock, called);
    if (stopping_) return;
    seen = round_;
    lock.unlock();

    // A worker that arrives after the round has closed must not hold up the caller.
    ++busy_;
    if (open_) take_tasks();
    lock.lock();
    --busy_;
    finished_.notify_one();
  }
}

void Runtime::take_tasks() {
  try {
    for (Index i = next_task_++; i < task_count_; i = next_task_++) {
      (*task_)(i);
      checkpoint();
    }
  } catch (...) {
    record_failure();
  }
}

void Runtime::record_failure() {
  const std::lock_guard<std::mutex> lock(mutex_);
  if (!failure_) failure_ = std::current_exception();
  cancelled_ = true;
}

}  // namespace briskpca
