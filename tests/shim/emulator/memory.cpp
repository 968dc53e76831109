// Device memory is one file mapped twice. Programs get addresses in the first mapping, which is
// locked unless a kernel is running, so the host faults on it as it would on a real GPU's memory.
// Copies go through the second. ASan guards the gaps between allocations.
#include <sanitizer/asan_interface.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstring>
#include <map>
#include <string_view>

#include "tests/shim/emulator/emulator.hpp"

namespace emulator {
namespace {

constexpr size_t kCapacity = size_t{1} << 31;
constexpr size_t kGap = 256;  // which is also cudaMalloc's alignment

struct Memory {
  Memory() {
    const int file = memfd_create("device", 0);
    if (file < 0 || ftruncate(file, kCapacity) != 0) fail("cannot create the device's memory");
    locked = static_cast<char*>(mmap(nullptr, kCapacity, PROT_NONE, MAP_SHARED, file, 0));
    open =
        static_cast<char*>(mmap(nullptr, kCapacity, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0));
    if (locked == MAP_FAILED || open == MAP_FAILED) fail("cannot map the device's memory");
    close(file);
  }

  char* locked;
  char* open;
  std::map<const char*, size_t> allocations;
};

Memory& memory() {
  static Memory instance;
  return instance;
}

// Where a copy can reach these bytes.
char* reachable(const void* address, size_t bytes) {
  char* const start = static_cast<char*>(const_cast<void*>(address));
  if (!is_on_device(address)) return start;
  require_on_device(address, bytes);
  return memory().open + (start - memory().locked);
}

}  // namespace

bool is_on_device(const void* address) {
  return address >= memory().locked && address < memory().locked + kCapacity;
}

void require_on_device(const void* address, size_t bytes) {
  const auto* const start = static_cast<const char*>(address);
  auto found = memory().allocations.upper_bound(start);
  if (found == memory().allocations.begin() ||
      (--found, start + bytes > found->first + found->second)) {
    fail("an argument does not lie within an allocation on the device");
  }
}

void refuse_host_pointers(const void* arguments, size_t bytes) {
  for (size_t offset = 0; offset + sizeof(void*) <= bytes; offset += sizeof(void*)) {
    void* word = nullptr;
    std::memcpy(&word, static_cast<const char*>(arguments) + offset, sizeof word);
    if (reinterpret_cast<uintptr_t>(word) >> 44 == 0 ||
        reinterpret_cast<uintptr_t>(word) >> 48 != 0 || is_on_device(word))
      continue;
    void* start = nullptr;
    size_t size = 0;
    const std::string_view region = __asan_locate_address(word, nullptr, 0, &start, &size);
    const bool inside = word >= start && word < static_cast<char*>(start) + size;
    if (region == "stack" || inside) fail("a kernel was given a pointer to the host's memory");
  }
}

void with_device_memory(const std::function<void()>& work) {
  mprotect(memory().locked, kCapacity, PROT_READ | PROT_WRITE);
  work();
  mprotect(memory().locked, kCapacity, PROT_NONE);
}

}  // namespace emulator

using emulator::memory;

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the names are NVIDIA's.

cudaError_t cudaMalloc(void** result, size_t bytes) {
  using emulator::kGap;
  if (emulator::is_capturing()) return cudaErrorStreamCaptureUnsupported;
  *result = nullptr;
  if (bytes == 0) return cudaSuccess;

  size_t offset = kGap;
  for (const auto& [start, size] : memory().allocations) {
    if (memory().locked + offset + bytes + kGap <= start) break;
    offset = (start - memory().locked + size + 2 * kGap - 1) / kGap * kGap;
  }
  if (bytes > emulator::kCapacity - kGap - offset) return cudaErrorMemoryAllocation;

  char* const start = memory().locked + offset;
  memory().allocations[start] = bytes;
  std::memset(memory().open + offset, 0xff, bytes);  // NaN, for whoever reads before writing
  __asan_poison_memory_region(start - kGap, bytes + 2 * kGap);
  __asan_unpoison_memory_region(start, bytes);
  *result = start;
  return cudaSuccess;
}

cudaError_t cudaFree(void* address) {
  if (address == nullptr) return cudaSuccess;
  if (emulator::is_capturing()) emulator::fail("memory was freed during a capture");
  emulator::finish_all_streams();
  const auto allocation = memory().allocations.extract(static_cast<char*>(address));
  if (allocation.empty()) emulator::fail("cudaFree got an address that cudaMalloc did not give");
  __asan_poison_memory_region(address, allocation.mapped());
  return cudaSuccess;
}

cudaError_t cudaMemsetAsync(void* address, int value, size_t bytes, cudaStream_t stream) {
  if (bytes == 0) return cudaSuccess;
  emulator::require_on_device(address, bytes);
  emulator::enqueue(stream,
                    [=] { std::memset(emulator::reachable(address, bytes), value, bytes); });
  return cudaSuccess;
}

cudaError_t cudaMemcpy2DAsync(void* to, size_t to_pitch, const void* from, size_t from_pitch,
                              size_t width, size_t rows, cudaMemcpyKind, cudaStream_t stream) {
  if (width > to_pitch || width > from_pitch) return cudaErrorInvalidPitchValue;
  if (width == 0 || rows == 0) return cudaSuccess;
  emulator::enqueue(stream, [=] {
    char* const target = emulator::reachable(to, (rows - 1) * to_pitch + width);
    const char* const source = emulator::reachable(from, (rows - 1) * from_pitch + width);
    for (size_t row = 0; row < rows; ++row) {
      std::memcpy(target + row * to_pitch, source + row * from_pitch, width);
    }
  });
  return cudaSuccess;
}

cudaError_t cudaMemcpyAsync(void* to, const void* from, size_t bytes, cudaMemcpyKind kind,
                            cudaStream_t stream) {
  return cudaMemcpy2DAsync(to, bytes, from, bytes, bytes, 1, kind, stream);
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name)

// ASan's other stacks for locals do not follow fibers. The other two options save time.
extern "C" const char* __asan_default_options() {
  return "detect_stack_use_after_return=0:malloc_context_size=4:quarantine_size_mb=16";
}
