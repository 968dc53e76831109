#include "kernels/shuffle.hpp"

#include <array>
#include <numeric>
#include <span>
#include <vector>

#include "kernels/cpu/loops.hpp"
#include "kernels/cpu/philox.hpp"

namespace fillnet {
namespace {

struct Entry {
  uint32_t key;
  int value;
};

// One pass of a radix sort: a stable sort by the byte of the key at `shift`.
void sort_by_byte(std::span<const Entry> from, int shift, std::span<Entry> to) {
  std::array<int, 256> next{};
  for (const Entry& entry : from) ++next[(entry.key >> shift) & 255];
  std::exclusive_scan(next.begin(), next.end(), next.begin(), 0);
  for (const Entry& entry : from) to[next[(entry.key >> shift) & 255]++] = entry;
}

}  // namespace

void run_on_cpu(const Shuffle& k, Share share) {
  const int length = k.list.cols;
  cpu::for_each_part(share, k.order.members, 1, 32. * k.order.cols, [&](int member, int) {
    std::vector<uint32_t> keys(k.order.stride());
    cpu::random_words(k.random, member, 0, k.order.cols, keys.data());

    std::vector<Entry> entries(length);
    std::vector<Entry> spare(length);
    for (int start = 0; start < k.order.cols; start += length) {
      for (int i = 0; i < length; ++i) entries[i] = {keys[start + i], k.list[member][i]};
      for (int shift = 0; shift < 32; shift += 8) {
        sort_by_byte(entries, shift, spare);
        entries.swap(spare);
      }
      for (int i = 0; i < length; ++i) k.order[member][start + i] = entries[i].value;
    }
  });
}

}  // namespace fillnet
