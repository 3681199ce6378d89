#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <exception>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

#include "core/index.h"

namespace briskpca {

// The cores that this process may use, given its affinity mask and its container's quota.
int available_cores();

struct Progress {
  const char* stage;
  double fraction;  // NaN when the length of the stage is unknown.
  double seconds;
};

// The threads of one call. They start on first need and end with the call, which keeps fork() safe.
//
// Callers cut work into tasks by its shape alone, never by the number of threads, and add partial
// results in task order. That is what makes results bit-identical for any thread count.
class Runtime {
 public:
  // Called on the calling thread about every 50 ms. It throws to cancel the job.
  using Poll = std::function<void(const Progress&)>;

  explicit Runtime(int threads, Poll poll = {});
  ~Runtime();
  Runtime(const Runtime&) = delete;
  Runtime& operator=(const Runtime&) = delete;

  // Runs task(0) ... task(count - 1). `work` is the total in multiply-adds; little work, and any
  // loop inside another, stays on one thread. An exception in a task is rethrown here.
  template <class Task>
  void for_each(Index count, double work, const Task& task) {
    if (threads_ > 1 && count > 1 && work >= kWorthSharing && !sharing_) {
      share(count, std::cref(task));
      return;
    }
    for (Index i = 0; i < count; ++i) {
      task(i);
      checkpoint();
    }
  }

  // Long tasks call this regularly, on any thread, so that they can be cancelled.
  void checkpoint();

  // Names the stage that follows. Its tasks report their shares of `total` through advance().
  void begin_stage(const char* name, Index total = 0);
  void advance(Index amount);

 private:
  using Clock = std::chrono::steady_clock;
  static constexpr double kWorthSharing = 1e6;

  void share(Index count, const std::function<void(Index)>& task);
  void serve(unsigned seen);
  void take_tasks();
  void record_failure();

  int threads_;
  Poll poll_;
  std::thread::id caller_ = std::this_thread::get_id();
  Clock::time_point started_ = Clock::now();
  Clock::time_point polled_ = started_;

  const char* stage_ = "";
  Index stage_total_ = 0;
  std::atomic<Index> stage_done_{0};

  std::vector<std::thread> workers_;
  std::mutex mutex_;
  std::condition_variable wake_;
  std::condition_variable finished_;
  bool sharing_ = false;
  bool stopping_ = false;
  const std::function<void(Index)>* task_ = nullptr;
  Index task_count_ = 0;
  std::atomic<Index> next_task_{0};
  std::atomic<unsigned> round_{0};
  std::atomic<bool> open_{false};
  std::atomic<int> busy_{0};
  std::atomic<bool> cancelled_{false};
  std::exception_ptr failure_;
};

}  // namespace briskpca
