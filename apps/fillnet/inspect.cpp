// fillnet inspect: show how a file is read, or what a saved model holds.
#include <filesystem>

#include "api/imputer.hpp"
#include "apps/fillnet/commands.hpp"
#include "apps/fillnet/console.hpp"
#include "engine/stream.hpp"
#include "io/safetensors.hpp"
#include "io/text.hpp"

namespace fillnet {
namespace {

constexpr size_t kMostListed = 6;
constexpr size_t kMostPatterns = 8;

std::string list_some(const std::vector<std::string>& items) {
  std::string list;
  for (size_t k = 0; k < std::min(items.size(), kMostListed); ++k) {
    list.append(k > 0 ? ", " : "").append(printable(items[k], 24));
  }
  if (items.size() > kMostListed) list += fmt::format(" and {} more", items.size() - kMostListed);
  return list;
}

std::string describe_values(const Column& column) {
  if (!is_filled(column.role)) return "";
  if (!column.levels.empty()) return list_some(column.levels);
  const std::string low = format_number(column.low, column.look);
  if (column.low == column.high) return printable(low);
  return printable(low + " to " + format_number(column.high, column.look));
}

std::string describe_format(const Dataset& dataset) {
  if (const auto* array = std::get_if<Array>(&dataset.source)) {
    constexpr std::array kNames{".npy", "IDX", "CIFAR-10"};
    return fmt::format("{} of {}{}", kNames.at(static_cast<size_t>(array->format)),
                       array->type.kind, array->type.size);
  }
  const auto* table = std::get_if<Table>(&dataset.source);
  if (table == nullptr) return "PNG";
  const char separator = table->dialect.separator;
  return fmt::format(
      "{}text separated by {}, {}", table->wide_encoding.empty() ? "" : table->wide_encoding + " ",
      separator == '\t'  ? "tabs"
      : separator == ' ' ? "spaces"
                         : in_quotes({&separator, 1}),
      table->header ? fmt::format("header on line {}", line_at(table->top, *table->header))
                    : "no header");
}

TextTable pattern_table(const Dataset& dataset) {
  const Frame& frame = dataset.frame;
  const std::string sample = fmt::format(" of a random {}", with_commas(frame.rows()));
  TextTable table{{dataset.shares > 1 ? "rows" + sample : "rows", "have holes in"}};
  for (const HolePattern& pattern : commonest_patterns(frame, kMostPatterns)) {
    std::vector<std::string> names;
    for (int j = 0; j < frame.width(); ++j) {
      if (pattern.holes[j]) names.push_back(label(frame.columns, frame.column_of(j)));
    }
    table.push_back({with_commas(pattern.rows), names.empty()       ? "(nothing)"
                                                : frame.is_images() ? counted(names.size(), "value")
                                                                    : list_some(names)});
  }
  return table;
}

void inspect_data(const Dataset& dataset) {
  const Frame& frame = dataset.frame;
  TextTable table{{"column", "type", "holes", "values"}};
  for (size_t j = 0; j < frame.columns.size(); ++j) {
    const Column& column = frame.columns[j];
    table.push_back({label(frame.columns, j), std::string(role_name(column.role)),
                     with_commas(dataset.holes[j]), describe_values(column)});
  }
  // What is said of the holes does not depend on the method.
  Imputer imputer("mean");
  imputer.fit(frame);
  fmt::print("{}format: {}\n\n{}{}\n{}", introduce(dataset), describe_format(dataset),
             lay_out(table), list_remarks(imputer.explain(dataset)),
             lay_out(pattern_table(dataset)));
}

void inspect_model(const std::string& name, const ModelFile& file) {
  const ModelCard& card = file.card;
  size_t numbers = 0;
  for (const auto& [key, tensor] : file.tensors) {
    numbers += std::visit([](const auto& values) { return values.size(); }, tensor.values);
  }
  std::vector<ColumnOutcome> outcomes;
  for (size_t k = 0; k < card.columns.size(); ++k) {
    outcomes.push_back({label(card.columns, k), card.columns[k].role, 0, 0, card.errors[k]});
  }
  TextTable table = outcome_table(outcomes, "values");
  for (size_t k = 0; k < card.columns.size(); ++k) {
    table[k + 1][2] = describe_values(card.columns[k]);
  }

  const std::string rows =
      card.image ? describe_images(card.rows, *card.image) : counted(card.rows, "row");
  fmt::print("{}: a model of the method {}, trained on {}\nformat version {}, {} in {}\n\n{}",
             printable(name), in_quotes(card.method), rows, kFileVersion,
             counted(numbers, "number"), counted(file.tensors.size(), "tensor"), lay_out(table));
}

}  // namespace

void run_inspect(InspectArguments arguments) {
  arguments.read.threads = thread_count({});
  const std::string& path = arguments.file;
  if (std::filesystem::is_directory(path)) return inspect_data(read_dataset(path, arguments.read));
  naming_file(path, [&] {
    const Bytes bytes = Bytes::open(path);
    if (is_safetensors(bytes.read(0, 16))) return inspect_model(path, decode_model(bytes.read()));
    Dataset dataset = open_dataset(bytes, arguments.read);
    dataset.name = printable(path);
    inspect_data(dataset);
  });
}

}  // namespace fillnet
