#include "io/array.hpp"

#include <array>
#include <bit>

#include "io/cell_kinds.hpp"
#include "io/idx.hpp"
#include "io/limits.hpp"
#include "io/npy.hpp"
#include "io/text.hpp"

namespace fillnet {
namespace {

constexpr size_t kMostChannels = 4;

using FourAxes = std::array<Axis, 4>;

FourAxes padded(const std::vector<Axis>& axes) {
  FourAxes four{{{1, 0}, {1, 0}, {1, 0}, {1, 0}}};
  std::ranges::copy(axes, four.begin());
  return four;
}

// In the order of a Frame. PyTorch users save images x channels x height x width.
FourAxes frame_axes(const Array& array) {
  const auto [rows, second, third, last] = padded(array.axes);
  if (last.size > kMostChannels && second.size <= kMostChannels) return {rows, third, last, second};
  return {rows, second, third, last};
}

std::vector<size_t> offsets_in_row(const FourAxes& axes) {
  std::vector<size_t> in_row;
  for (size_t y = 0; y < axes[1].size; ++y) {
    for (size_t x = 0; x < axes[2].size; ++x) {
      for (size_t c = 0; c < axes[3].size; ++c) {
        in_row.push_back(y * axes[1].stride + x * axes[2].stride + c * axes[3].stride);
      }
    }
  }
  return in_row;
}

// Calls visit(offset) for each element, with the last axis fastest.
template <class Visit>
void for_each_offset(size_t start, const FourAxes& axes, Visit visit) {
  const std::vector<size_t> in_row = offsets_in_row(axes);
  for (size_t i = 0; i < axes[0].size; ++i) {
    for (const size_t offset : in_row) visit(start + i * axes[0].stride + offset);
  }
}

std::optional<ImageShape> checked_image_shape(const Array& array) {
  const auto [rows, height, width, channels] = frame_axes(array);
  if (array.axes.size() <= 2) {
    check_table_size(rows.size, height.size);
    return std::nullopt;
  }
  check_image_size(rows.size, height.size, width.size, channels.size);
  return ImageShape{static_cast<int>(height.size), static_cast<int>(width.size),
                    static_cast<int>(channels.size)};
}

// Not in Fortran order, whose rows are interleaved, and so are all one piece.
bool has_rows_apart(const Array& array) {
  return std::all_of(array.axes.begin() + 1, array.axes.end(), [&](Axis axis) {
    return (axis.size - 1) * axis.stride < array.axes[0].stride;
  });
}

std::vector<int> cut_into_pieces(const Array& array, size_t width, size_t piece_cells) {
  const Axis rows = array.axes[0];
  const bool are_apart = has_rows_apart(array);
  if (!are_apart) check_cells(rows.size, width);
  // A power of two wastes no part of a model's batch.
  const size_t step = are_apart ? std::bit_floor(piece_cells / width + 1) : rows.size;
  std::vector<int> starts;
  for (size_t row = 0; row < rows.size; row += step) starts.push_back(static_cast<int>(row));
  starts.push_back(static_cast<int>(rows.size));
  return starts;
}

// Where a piece's first element lies in its bytes. The first piece has the header too.
size_t start_in_piece(const Array& array, int first_row) {
  return first_row == 0 ? array.start : 0;
}

// `markers` are those of each column, or of all pixels.
Block read_piece(const Array& array, const std::vector<Markers>& markers, int first_row, int rows,
                 const RowTest& is_wanted) {
  const size_t stride = array.axes[0].stride;
  const bool are_apart = has_rows_apart(array);
  std::vector<Bytes::Range> ranges;
  std::vector<size_t> starts;  // in `bytes`
  for (int row = first_row; row < first_row + rows; ++row) {
    if (!is_wanted(row)) continue;
    const size_t start = array.start + row * stride;
    starts.push_back(are_apart ? ranges.size() * stride : start);
    if (are_apart) ranges.push_back({start, start + stride});
  }
  const std::string bytes = are_apart ? array.bytes.gather(ranges) : array.bytes.read();

  const std::vector<size_t> in_row = offsets_in_row(frame_axes(array));
  const size_t size = starts.size() * in_row.size();
  Block block;
  block.values.reserve(size);
  for (const size_t start : starts) {
    for (size_t j = 0; j < in_row.size(); ++j) {
      const double value = load_element(&bytes[start + in_row[j]], array.type);
      const Markers::Kind kind = markers[markers.size() == 1 ? 0 : j].of_number(value);
      if (kind == Markers::Kind::kept) block.keep(block.values.size(), size);
      block.values.push_back(kind == Markers::Kind::none ? value : kHole);
    }
  }
  return block;
}

}  // namespace

void set_packed_axes(Array& array, const std::vector<size_t>& shape, bool first_axis_fastest) {
  if (shape.empty() || shape.size() > 4) {
    fail("it has {} dimensions. A table has 2, and images have 3 or 4", shape.size());
  }
  if (std::ranges::count(shape, 0) > 0) fail("it holds no data");
  const size_t present = array.bytes.size() - array.start;
  size_t stride = array.type.size;
  array.axes.resize(shape.size());
  for (size_t k = 0; k < shape.size(); ++k) {
    const size_t axis = first_axis_fastest ? k : shape.size() - 1 - k;

    if (shape[axis] > present / stride) fail("it is cut short: its header promises more data");
    array.axes[axis] = {shape[axis], stride};
    stride *= shape[axis];
  }
  if (stride < present) fail("it has {} after its data", counted(present - stride, "byte"));
}

Contents read_contents(const Array& array, const ReadOptions& options) {
  const std::optional<ImageShape> image = checked_image_shape(array);
  const FourAxes axes = frame_axes(array);
  std::vector<Column> columns(image ? 1 : axes[1].size);
  if (image) columns[0].name = "pixels";
  const std::vector<Origin> origins = apply_options(options, columns);
  if (std::ranges::any_of(columns, has_levels, &Column::role)) {
    fail("an array holds only numbers: for categories, save the table as CSV");
  }

  const size_t width = axes[1].size * axes[2].size * axes[3].size;
  const std::vector<int> starts = cut_into_pieces(array, width, options.piece_size);
  std::vector<Markers> markers;
  markers.reserve(columns.size());
  for (const Column& column : columns) markers.emplace_back(column, array.type);
  const auto read = [array, starts, markers](int k, const RowTest& is_wanted) {
    return read_piece(array, markers, starts[k], starts[k + 1] - starts[k], is_wanted);
  };
  Census census(starts, width, image, options);
  for_each_piece(
      static_cast<int>(starts.size()) - 1, options.threads, [&](int k) { return read(k, any_row); },
      [&](const Block& block) { census.add(block); });
  Contents contents = census.finish(std::move(columns), origins);
  contents.reread = read;
  return contents;
}

std::string filled_piece(const Array& array, int first_row, const Frame& given,
                         const Frame& filled) {
  FourAxes axes = frame_axes(array);
  const bool is_last = static_cast<size_t>(first_row) + given.rows() == axes[0].size;
  axes[0].size = given.rows();
  const size_t start = start_in_piece(array, first_row);
  std::string bytes =
      array.bytes.read(array.start + first_row * axes[0].stride - start,
                       is_last ? std::string::npos : start + axes[0].size * axes[0].stride);
  size_t cell = 0;
  for_each_offset(start, axes, [&](size_t offset) {
    const double value = filled.data.values[cell];
    if (is_hole(given.data.values[cell++]) != is_hole(value)) {
      store_element(value, array.type, &bytes[offset]);
    }
  });
  return bytes;
}

std::string stack_header(const Array& array, int draws) {
  if (array.format == ArrayFormat::cifar) return "";
  std::vector<size_t> shape{static_cast<size_t>(draws)};
  for (const Axis& axis : array.axes) shape.push_back(axis.size);
  return (array.format == ArrayFormat::npy ? npy_header : idx_header)(array.type, shape);
}

std::string stacked_piece(const Array& array, int first_row, const Frame& given,
                          const Frame& drawn) {
  std::string bytes = filled_piece(array, first_row, given, drawn);
  if (array.format == ArrayFormat::cifar) return bytes;
  FourAxes axes = padded(array.axes);
  axes[0].size = given.rows();
  std::string packed;
  for_each_offset(start_in_piece(array, first_row), axes,
                  [&](size_t offset) { packed.append(bytes, offset, array.type.size); });
  return packed;
}

}  // namespace fillnet
