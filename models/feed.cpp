#include "models/feed.hpp"

#include <algorithm>

namespace fillnet {

Feed::Feed(Stream& stream, const Shares& shares, const Data& first, Write write,
           Matrix<float> cells)
    : stream_(stream),
      shares_(shares),
      first_(first),
      write_(std::move(write)),
      cells_(cells),
      is_pinned_(first.rows()) {}

void Feed::pin(std::span<const int> rows) {
  next_ = {};  // it was read without them
  for (const int row : rows) is_pinned_[row] = true;
}

std::vector<int> Feed::pin_some(std::vector<int> rows) {
  if (shares_.count == 1) return rows;
  // Each takes the place of a row of every other share.
  const size_t count = std::min<size_t>(rows.size(), std::clamp(cells_.rows / 50, 1, 4096));
  for (size_t i = 0; i < count; ++i) rows[i] = rows[i * rows.size() / count];
  rows.resize(count);
  pin(rows);
  return rows;
}

std::function<void(int, int)> Feed::before_epoch() {
  if (shares_.count == 1) return {};
  return std::bind_front(&Feed::bring, this);
}

// The rows are padded as on the device, which makes the copy a plain one.
std::vector<float> Feed::read(int share) const {
  const Data other = share == 0 ? Data{} : shares_.read(share);
  std::vector<float> cells(cells_.size());
  for (int i = 0, others = other.rows(); i < cells_.rows; ++i) {
    // A share may be a few rows shorter than the first.
    write_(others == 0 || is_pinned_[i] ? first_[i] : other[i % others],
           &cells[static_cast<size_t>(i) * cells_.stride()]);
  }
  return cells;
}

void Feed::bring(int epoch, int epochs) {
  if (const int share = epoch % shares_.count; share != share_) {
    // At the start of a stage, or of a resumed run, it is not on its way.
    const bool is_coming = next_.valid() && share == (share_ + 1) % shares_.count;
    const std::vector<float> cells = is_coming ? next_.get() : read(share);
    upload<float>(stream_, cells, {{1, cells_.rows, cells_.stride()}, cells_.data});
    share_ = share;
    next_ = {};
  }
  if (next_.valid() || epoch + 1 == epochs) return;
  // A CPU has no cores to spare, and reads between its steps.
  const auto when = stream_.backend().gpu() != nullptr ? std::launch::async : std::launch::deferred;
  next_ = std::async(when, &Feed::read, this, (share_ + 1) % shares_.count);
}

}  // namespace fillnet
