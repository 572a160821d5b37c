#include <llopt.h>
#include <numeric>
#include <stdexcept>
#include <vector>

namespace stats {
LLOPT_REORDER float mean(const std::vector<float> &v) {
  if (unlikely(v.empty()))
    throw std::domain_error("no data");
  return std::accumulate(v.begin(), v.end(), 0.0f) / v.size();
}
} // namespace stats
