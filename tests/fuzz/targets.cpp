#include "tests/fuzz/targets.hpp"

#include <cstdlib>

#include "io/charts.hpp"
#include "io/dataset.hpp"
#include "io/idx.hpp"
#include "io/model_file.hpp"
#include "io/npy.hpp"
#include "io/png.hpp"
#include "io/safetensors.hpp"
#include "io/text.hpp"

namespace fillnet::fuzz {
namespace {

void require(bool condition) {
  if (!condition) std::abort();
}

void fill_and_write(const Dataset& dataset) {
  Frame filled = dataset.frame;
  for (int i = 0; i < filled.rows(); ++i) {
    for (int j = 0; j < filled.width(); ++j) {
      const Column& column = filled.columns[filled.column_of(j)];
      double& cell = filled.data[i][j];
      if (!is_filled(column.role)) continue;
      require(is_hole(cell) || (cell >= column.low && cell <= column.high));
      if (is_hole(cell)) cell = column.high;
    }
  }
  write_filled(dataset, filled, "/dev/null");
  if (is_modelled(filled.columns[0].role)) {
    require(is_utf8(distribution_chart(dataset.frame, filled, 0)));
  }
  if (std::holds_alternative<Album>(dataset.source)) return;
  const auto draw = [&](const Frame& piece, int first_row, int) {
    return slice_rows(filled, first_row, first_row + piece.rows());
  };
  write_draws(dataset, 1, draw, "/dev/null");
}

std::string with_checksum(std::string bytes) {
  const std::string key = R"("crc32":")";
  const size_t place = bytes.find(key);
  if (place == std::string::npos) return bytes;
  bytes.replace(place + key.size(), 8, "00000000");
  return bytes.replace(place + key.size(), 8, fmt::format("{:08x}", checksum(bytes)));
}

}  // namespace

void table(const std::string& bytes) {
  // The length picks the flags, so that seeds can be ordinary files.
  ReadOptions options;
  if (bytes.size() % 5 == 1) options = {.na{"-9"}, .keep{"1=x"}, .category{"1"}, .header = true};
  if (bytes.size() % 5 == 2) options.known = {{"a"}, {"b", Role::category, {"x", "NA"}}};
  if (bytes.size() % 2 == 1) options.piece_size = 16;
  const Dataset dataset = parse_dataset(bytes, options);
  for (const std::string& note : dataset.notes) require(printable(note) == note);
  fill_and_write(dataset);
}

void array(const std::string& bytes) {
  if (!is_npy(bytes) && !is_idx(bytes) && !is_cifar(bytes) && !is_png(bytes)) fail("it is a table");
  fill_and_write(parse_dataset(bytes, {}));
}

void model(const std::string& bytes) {
  const ModelFile file = decode_model(with_checksum(bytes));
  for (const Column& column : file.card.columns) {
    require(!format_number(round_like(column.high, column.look), column.look).empty());
  }
  require(decode_model(encode_model(file)).card.columns.size() == file.card.columns.size());
}

}  // namespace fillnet::fuzz
