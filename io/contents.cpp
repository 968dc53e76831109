#include "io/contents.hpp"

#include <numeric>

#include "io/limits.hpp"

namespace fillnet {
namespace {

// The deal starts at a random share in each round. (The hash is SplitMix64's.)
int share_of(int row, int shares) {
  uint64_t hash = (row / shares + 1) * uint64_t{0x9E3779B97F4A7C15};
  hash = (hash ^ (hash >> 30)) * 0xBF58476D1CE4E5B9;
  hash = (hash ^ (hash >> 27)) * 0x94D049BB133111EB;
  return static_cast<int>(((hash >> 32) + row) % shares);
}

Frame frame_like(const Frame& frame, Block block) {
  return {frame.columns, {frame.data.schema, std::move(block.values)}, std::move(block.kept)};
}

Block rows_of(const Frame& frame, int first, int last, const RowTest& is_wanted) {
  const size_t width = frame.width();
  Block block;
  for (int i = first; i < last; ++i) {
    if (is_wanted(i)) block.append(frame.data.values, frame.kept, i * width, width);
  }
  return block;
}

}  // namespace

Frame slice_rows(const Frame& frame, int first, int last) {
  const size_t width = frame.width();
  Block block;
  block.append(frame.data.values, frame.kept, first * width, (last - first) * width);
  return frame_like(frame, std::move(block));
}

Frame Contents::piece(int index) const {
  if (shares > 1) return frame_like(frame, reread(index, any_row));
  return slice_rows(frame, piece_starts[index], piece_starts[index + 1]);
}

void Contents::for_each_piece(const std::function<void(Frame)>& visit) const {
  fillnet::for_each_piece(
      pieces(), threads, [&](int k) { return piece(k); }, visit);
}

Frame Contents::share(int index) const {
  const RowTest is_dealt = [&](int row) { return share_of(row, shares) == index; };
  Block all;
  all.values.reserve(frame.data.values.size() + frame.width());
  fillnet::for_each_piece(
      pieces(), threads, [&](int k) { return reread(k, is_dealt); },
      [&](const Block& block) { all.append(block.values, block.kept, 0, block.values.size()); });
  return frame_like(frame, std::move(all));
}

Contents whole_contents(Frame frame) {
  Contents contents{.holes = count_holes(frame), .piece_starts = {0, frame.rows()}};
  contents.frame = std::move(frame);
  return contents;
}

Contents dealt_contents(const Frame& frame, int most_rows) {
  constexpr int kPieceCells = 1 << 20;
  std::vector<int> starts;
  for (int64_t row = 0; row < frame.rows(); row += kPieceCells / frame.width() + 1) {
    starts.push_back(static_cast<int>(row));
  }
  starts.push_back(frame.rows());
  const auto reread = [&frame, starts](int piece, const RowTest& is_wanted) {
    return rows_of(frame, starts[piece], starts[piece + 1], is_wanted);
  };

  Census census(starts, frame.width(), frame.data.schema.image, {.most_rows = most_rows});
  for (int k = 0; k + 1 < std::ssize(starts); ++k) census.add(reread(k, any_row));
  // The frame's columns are settled, and so are not open to doubt.
  Contents contents =
      census.finish(frame.columns, std::vector<Origin>(frame.columns.size(), {.by_user = true}));
  contents.frame.columns = frame.columns;
  contents.frame.data.schema = frame.data.schema;
  contents.reread = reread;
  return contents;
}

Census::Census(std::vector<int> piece_starts, size_t width, std::optional<ImageShape> image,
               const ReadOptions& options)
    : contents_{.piece_starts = std::move(piece_starts), .threads = options.threads},
      width_(width),
      measure_(width, image),
      codes_(contents_.rows(), image ? 0 : width),
      unseen_(width) {
  const int rows = contents_.rows();
  const int usual = options.known.empty() ? rows_held_to_train(width, image.has_value())
                                          : rows_held_to_apply(width);
  const int most = options.most_rows > 0 ? options.most_rows : usual;
  contents_.shares = (rows - 1) / most + 1;
  const size_t held = (rows - 1) / contents_.shares + 1;
  check_cells(held, width);
  const size_t spare = contents_.shares > 1 ? held / 16 : 0;  // for shows_new_column
  share_.values.reserve((held + spare) * width);
  std::iota(unseen_.begin(), unseen_.end(), 0);
}

// A model needs a value in every column, and a share may miss the few that one has.
bool Census::shows_new_column(const double* row) {
  return std::erase_if(unseen_, [&](size_t j) { return !is_hole(row[j]); }) > 0;
}

void Census::add(const Block& block) {
  measure_.add(block.values, block.kept);
  for (size_t first = 0; first < block.values.size(); first += width_, ++row_) {
    codes_.add(row_, &block.values[first]);
    if (shows_new_column(&block.values[first]) || share_of(row_, contents_.shares) == 0) {
      share_.append(block.values, block.kept, first, width_);
    }
  }
}

Contents Census::finish(std::vector<Column> columns, const std::vector<Origin>& origins) {
  contents_.holes = measure_.holes();
  contents_.frame = measure_.frame(std::move(columns), std::move(share_.values));
  contents_.frame.kept = std::move(share_.kept);
  if (!contents_.frame.is_images()) codes_.refuse(contents_.frame.columns, origins);
  return std::move(contents_);
}

}  // namespace fillnet
