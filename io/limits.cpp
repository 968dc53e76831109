#include "io/limits.hpp"

#include <unistd.h>

#include "io/text.hpp"

namespace fillnet {
namespace {

void check_rows(size_t rows, size_t columns) {
  if (rows == 0 || columns == 0) fail("it holds no data");
  if (rows > kMaxRows) fail("it is past the limit of {} rows", with_commas(kMaxRows));
}

int rows_in(size_t cells, size_t width) {
  return static_cast<int>(std::clamp<size_t>(cells / width, 1, 1'000'000));
}

}  // namespace

void check_cells(size_t rows, size_t columns) {
  if (rows > kMaxCells / columns) {
    fail("{} rows of {} values are past the limit of {} cells", with_commas(rows),
         with_commas(columns), with_commas(kMaxCells));
  }
  // Linux grants more memory than it has, and then kills the process without a word.
  constexpr size_t kWorkingRows = 6;  // which count where a row is a photograph
  const size_t needed = (rows + kWorkingRows) * columns * sizeof(double);
  const auto present = static_cast<size_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
  if (needed > present) {
    fail("its cells need {} MiB of memory, and this machine has {} MiB", with_commas(needed / kMiB),
         with_commas(present / kMiB));
  }
}

void check_table_size(size_t rows, size_t columns) {
  if (columns > kMaxColumns) {
    fail("{} columns are past the limit of {}", with_commas(columns), with_commas(kMaxColumns));
  }
  check_rows(rows, columns);
}

void check_image_size(size_t images, size_t height, size_t width, size_t channels) {
  const double values =
      static_cast<double>(height) * static_cast<double>(width) * static_cast<double>(channels);
  if (values > kMaxImageValues) {
    fail("an image of {} x {} x {} is past the limit of {} values", height, width, channels,
         with_commas(kMaxImageValues));
  }
  check_rows(images, height * width * channels);
}

// The usual sets of small images stay whole. A wide table needs some rows to learn from.
int rows_held_to_train(size_t width, bool are_images) {
  return are_images ? rows_in(250'000'000, width) : std::max(rows_held_to_apply(width), 10'000);
}

int rows_held_to_apply(size_t width) { return rows_in(32'000'000, width); }

}  // namespace fillnet
