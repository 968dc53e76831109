#include "io/limits.hpp"

#include <unistd.h>

#include "io/text.hpp"

namespace fillnet {
namespace {

void check_cells(size_t rows, size_t columns) {
  if (rows == 0 || columns == 0) fail("it holds no data");
  if (rows > kMaxCells / columns) {
    fail("{} rows of {} values are past the limit of {} cells", with_commas(rows),
         with_commas(columns), with_commas(kMaxCells));
  }
  // Linux grants more memory than it has, and then kills the process without a word.
  const size_t needed = rows * columns * sizeof(double);
  const auto present = static_cast<size_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
  if (needed > present) {
    fail("its cells need {} MiB of memory, and this machine has {} MiB", with_commas(needed / kMiB),
         with_commas(present / kMiB));
  }
}

}  // namespace

void check_table_size(size_t rows, size_t columns) {
  if (columns > kMaxColumns) {
    fail("{} columns are past the limit of {}", with_commas(columns), with_commas(kMaxColumns));
  }
  check_cells(rows, columns);
}

void check_image_size(size_t images, size_t height, size_t width, size_t channels) {
  const double values =
      static_cast<double>(height) * static_cast<double>(width) * static_cast<double>(channels);
  if (values > kMaxImageValues) {
    fail("an image of {} x {} x {} is past the limit of {} values", height, width, channels,
         with_commas(kMaxImageValues));
  }
  check_cells(images, height * width * channels);
}

}  // namespace fillnet
