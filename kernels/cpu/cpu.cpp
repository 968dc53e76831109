#include "kernels/cpu/cpu.hpp"

#include <fmt/format.h>
#include <omp.h>
#include <sys/mman.h>

#include <chrono>
#include <cstring>
#include <new>
#include <stdexcept>

#include "kernels/cpu/loops.hpp"

namespace fillnet {
namespace {

bool multiplies_bf16_natively() {
#ifdef __x86_64__
  return __builtin_cpu_supports("avx512bf16");
#else
  return false;
#endif
}

Precision resolve(Precision wanted) {
  if (wanted == Precision::bf16 && !Cpu::supports_bf16()) {
    throw std::runtime_error("bf16 needs a CPU with AVX-512; use fp32 on this one");
  }
  if (wanted == Precision::automatic && multiplies_bf16_natively()) return Precision::bf16;
  return wanted == Precision::bf16 ? wanted : Precision::fp32;  // CPUs have no TF32
}

// Fresh pages are zero already, and take no memory until they are written. Huge ones save a page
// fault and a TLB miss for every 4 KB of a large network.
std::shared_ptr<void> map_pages(size_t bytes) {
  void* data = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (data == MAP_FAILED) throw std::bad_alloc();
#ifdef MADV_HUGEPAGE
  madvise(data, bytes, MADV_HUGEPAGE);
#endif
  return {data, [bytes](void* pages) { munmap(pages, bytes); }};
}

}  // namespace

Cpu::Cpu(Precision precision, int threads)
    : precision_(resolve(precision)), threads_(threads > 0 ? threads : omp_get_max_threads()) {}

bool Cpu::supports_bf16() { return cpu::best_vectors() == cpu::Vectors::avx512; }

std::string Cpu::description() const {
  return fmt::format("cpu ({} thread{}, {})", threads_, threads_ == 1 ? "" : "s",
                     name_of(precision_));
}

// A graph holds kernels alone. CUDA enforces that; this makes the same mistake fail on a CPU too.
void Cpu::refuse_while_recording() const {
  if (recording_ != nullptr) throw std::logic_error("a captured step may only run kernels");
}

std::shared_ptr<void> Cpu::allocate(size_t bytes) {
  refuse_while_recording();
  if (bytes >= (size_t{2} << 20)) return map_pages(bytes);
  constexpr std::align_val_t kCacheLine{64};
  return {std::memset(operator new(bytes, kCacheLine), 0, bytes),
          [](void* data) { operator delete(data, kCacheLine); }};
}

void Cpu::zero(void* data, size_t bytes) {
  refuse_while_recording();
  std::memset(data, 0, bytes);
}

void Cpu::copy_rows(void* to, size_t to_pitch, const void* from, size_t from_pitch,
                    size_t row_bytes, size_t rows) {
  refuse_while_recording();
  for (size_t row = 0; row < rows; ++row) {
    std::memcpy(static_cast<char*>(to) + row * to_pitch,
                static_cast<const char*>(from) + row * from_pitch, row_bytes);
  }
}

Graph Cpu::capture(int members, const std::function<void()>& work) {
  Recording kernels;
  recording_ = &kernels;
  try {
    work();
  } catch (...) {
    recording_ = nullptr;
    throw;
  }
  recording_ = nullptr;

  return [kernels = std::move(kernels), members, threads = threads_](int times) {
    const auto replay = [&](Share share) {
      for (int i = 0; i < times; ++i) {
        for (const auto& kernel : kernels) kernel(share);
      }
    };
    // A thread that has a member to itself meets no barrier, and keeps its weights in its cache.
    if (members == 1 || 4 * members <= threads) return replay({.threads = threads});
    cpu::in_parallel(threads, members, [&](int first, int last) {
      for (int member = first; member < last; ++member) replay({.threads = 1, .member = member});
    });
  };
}

double Cpu::seconds_of(const std::function<void()>& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

}  // namespace fillnet
