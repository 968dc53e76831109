#include "io/array.hpp"

#include <array>

#include "io/cell_kinds.hpp"
#include "io/hole_codes.hpp"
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

// Calls visit(offset) for each element, with the last axis fastest.
template <class Visit>
void for_each_offset(size_t start, const FourAxes& axes, Visit visit) {
  std::vector<size_t> in_row;
  for (size_t y = 0; y < axes[1].size; ++y) {
    for (size_t x = 0; x < axes[2].size; ++x) {
      for (size_t c = 0; c < axes[3].size; ++c) {
        in_row.push_back(y * axes[1].stride + x * axes[2].stride + c * axes[3].stride);
      }
    }
  }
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

std::string filled_bytes(const Array& array, const Frame& given, const Frame& filled) {
  std::string bytes = array.bytes;
  size_t cell = 0;
  for_each_offset(array.start, frame_axes(array), [&](size_t offset) {
    const double value = filled.data.values[cell];
    if (is_hole(given.data.values[cell++]) != is_hole(value)) {
      store_element(value, array.type, &bytes[offset]);
    }
  });
  return bytes;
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

Frame read_frame(const Array& array, const ReadOptions& options) {
  const std::optional<ImageShape> image = checked_image_shape(array);
  const FourAxes axes = frame_axes(array);
  std::vector<Column> columns(image ? 1 : axes[1].size);
  if (image) columns[0].name = "pixels";
  const std::vector<Origin> origins = apply_options(options, columns);
  if (std::ranges::any_of(columns, has_levels, &Column::role)) {
    fail("an array holds only numbers: for categories, save the table as CSV");
  }

  const std::vector<Markers> markers(columns.begin(), columns.end());
  const size_t size = axes[0].size * axes[1].size * axes[2].size * axes[3].size;
  std::vector<double> values;
  values.reserve(size);
  std::vector<bool> kept;
  for_each_offset(array.start, axes, [&](size_t offset) {
    const double value = load_element(&array.bytes[offset], array.type);
    const Markers::Kind kind = markers[image ? 0 : values.size() % markers.size()].of_number(value);
    if (kind == Markers::Kind::kept) {
      kept.resize(size);
      kept[values.size()] = true;
    }
    values.push_back(kind == Markers::Kind::none ? value : kHole);
  });

  Frame frame = make_frame(std::move(columns), std::move(values), image);
  frame.kept = std::move(kept);
  if (!image) refuse_hole_codes(frame, origins);
  return frame;
}

void write_array(const Array& array, const Frame& given, const Frame& filled, OutputFile& file) {
  file.write(filled_bytes(array, given, filled));
}

void write_array_draws(const Array& array, const Frame& given, int draws,
                       const std::function<Frame(int)>& draw, OutputFile& file) {
  std::vector<size_t> shape{static_cast<size_t>(draws)};
  for (const Axis& axis : array.axes) shape.push_back(axis.size);
  if (array.format == ArrayFormat::npy) file.write(npy_header(array.type, shape));
  if (array.format == ArrayFormat::idx) file.write(idx_header(array.type, shape));

  for (int k = 0; k < draws; ++k) {
    const std::string bytes = filled_bytes(array, given, draw(k));
    std::string packed;
    if (array.format != ArrayFormat::cifar) {
      for_each_offset(array.start, padded(array.axes),
                      [&](size_t offset) { packed.append(bytes, offset, array.type.size); });
    }
    file.write(array.format == ArrayFormat::cifar ? bytes : packed);
  }
}

}  // namespace fillnet
