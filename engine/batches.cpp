#include "engine/batches.hpp"

#include <algorithm>

#include "kernels/shuffle.hpp"

namespace fillnet {

Batches::Batches(Stream& stream, const RowLists& lists, int size, int planned_steps, Random random,
                 const Team* team)
    : stream_(stream),
      size_(size),
      whole_size_(size * size_of(team)),
      rank_(rank_in(team)),
      random_(random) {
  const auto members = static_cast<int>(lists.size());
  const auto length = static_cast<int>(lists.at(0).size());
  if (length == 0) throw std::logic_error("there are no rows to make batches of");
  std::vector<int> joined;
  for (const auto& list : lists) joined.insert(joined.end(), list.begin(), list.end());
  lists_ = {stream, {members, 1, length}, joined};

  constexpr int kRowsPerDeal = 1 << 18;
  const int steps_per_deal = std::clamp(kRowsPerDeal / whole_size_, 1, planned_steps);
  order_ = {stream, {members, 1, round_up(steps_per_deal * whole_size_, length)}};
  steps_ = {stream, {1, 1, members}};
}

int Batches::seek(int step) {
  const int steps_per_deal = order_.cols / whole_size_;
  if (dealt_ != step / steps_per_deal) {
    dealt_ = step / steps_per_deal;
    stream_.run(Shuffle{lists_, random_.fork("order").fork(dealt_), order_});
  }
  upload<uint32_t>(stream_, std::vector<uint32_t>(members(), step), steps_);
  return steps_per_deal - step % steps_per_deal;
}

void Batches::gather(Matrix<const float> data, Matrix<float> batch, int rounds) const {
  if (rounds == 1 || size_ == whole_size_) return stream_.run(Gather{data, rows(), batch});
  const int own = size_ / rounds;
  for (int round = 0; round < rounds; ++round) {
    stream_.run(Gather{data, rows_from(round * whole_size_ / rounds + rank_ * own),
                       batch.slice(round * own, own)});
  }
}

Random Batches::random(std::string_view purpose) const {
  Random forked = random_.fork(purpose);
  forked.part = rank_;
  forked.steps = steps_.data;
  return forked;
}

}  // namespace fillnet
