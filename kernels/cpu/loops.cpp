#include "kernels/cpu/loops.hpp"

#include <exception>
#include <mutex>

#include "kernels/cpu/crew.hpp"

#ifdef __x86_64__
#include <pmmintrin.h>
#endif

namespace fillnet::cpu {
namespace {

#ifdef __x86_64__
class FlushDenormals {
 public:
  FlushDenormals() {
    if ((before_ & kFlags) != kFlags) _mm_setcsr(before_ | kFlags);
  }
  ~FlushDenormals() {
    if ((before_ & kFlags) != kFlags) _mm_setcsr(before_);
  }

 private:
  static constexpr unsigned kFlags = _MM_FLUSH_ZERO_ON | _MM_DENORMALS_ZERO_ON;
  unsigned before_ = _mm_getcsr();
};
#else
struct FlushDenormals {};
#endif

}  // namespace

void in_parallel(int threads, int count, const std::function<void(int, int)>& body) {
  if (count <= 0) return;
  const int workers = std::min(threads, count);
  if (workers == 1) {
    [[maybe_unused]] const FlushDenormals flush;
    return body(0, count);
  }

  std::exception_ptr error;
  std::mutex guard;
  const auto job = [&](int64_t part) {
    try {
      [[maybe_unused]] const FlushDenormals flush;
      body(static_cast<int>(count * part / workers),
           static_cast<int>(count * (part + 1) / workers));
    } catch (...) {
      const std::lock_guard lock(guard);
      error = std::current_exception();
    }
  };
  share_out(workers, std::cref(job));
  if (error) std::rethrow_exception(error);
}

Vectors best_vectors() {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512bw") &&
      __builtin_cpu_supports("avx512dq")) {
    return Vectors::avx512;
  }
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) return Vectors::avx2;
#endif
  return Vectors::baseline;
}

}  // namespace fillnet::cpu
