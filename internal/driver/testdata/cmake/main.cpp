#include <coroutine>
#include <cstdio>
#include <stdexcept>
#include <vector>

namespace stats {
float mean(const std::vector<float> &v);
}

// A coroutine, because LLVM splits those in the part of its pipeline that llopt cc runs only once.
struct Task {
  struct promise_type {
    Task get_return_object() { return {}; }
    std::suspend_never initial_suspend() { return {}; }
    std::suspend_never final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() { throw; }
  };
};

Task print(const std::vector<float> &v) {
  try {
    std::printf("%g\n", stats::mean(v));
  } catch (const std::domain_error &e) {
    std::puts(e.what());
  }
  co_return;
}

int main() {
  for (std::vector<float> v; v.size() < 200; v.push_back(v.size() % 5))
    print(v);
}
