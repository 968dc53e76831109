// The largest inputs that are read. docs/files.md lists them for users.
#pragma once

#include <cstddef>

namespace fillnet {

inline constexpr size_t kMiB = size_t{1} << 20;

inline constexpr size_t kMaxColumns = 50'000;
inline constexpr size_t kMaxCellBytes = 16 * kMiB;
inline constexpr size_t kMaxRowBytes = 64 * kMiB;
inline constexpr size_t kMaxCategories = 1'000;
inline constexpr size_t kMaxImageValues = 40'000'000;    // height x width x channels
inline constexpr size_t kMaxRows = 2'000'000'000;        // so that an int counts them
inline constexpr size_t kMaxCells = 2'000'000'000;       // that are held in memory
inline constexpr size_t kMaxInputBytes = 16'384 * kMiB;  // that are copied: from gzip or a pipe
inline constexpr size_t kMostHeldBytes = 64 * kMiB;      // more stay in a file

// Real data shrinks far less than a decompression bomb, which this stops early.
inline constexpr size_t kMaxExpansion = 250;
inline constexpr size_t kAnyExpansionBytes = 256 * kMiB;

// Sums of squares of such numbers stay finite.
inline constexpr double kMaxMagnitude = 1e140;

// These throw before anything is allocated, with a message that names the limit.
void check_table_size(size_t rows, size_t columns);
void check_image_size(size_t images, size_t height, size_t width, size_t channels);
void check_cells(size_t rows, size_t columns);  // that are to be held in memory

// How many rows of this width are held in memory, unless the user says otherwise.
int rows_held_to_train(size_t width, bool are_images);
int rows_held_to_apply(size_t width);

}  // namespace fillnet
