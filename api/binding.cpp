#include "api/binding.hpp"

#include <map>

#include "io/text.hpp"

namespace fillnet {
namespace {

constexpr size_t kChunkCells = size_t{1} << 22;

std::string describe_kind(const std::optional<ImageShape>& image) {
  if (!image) return "a table";
  return fmt::format("images of {} x {} x {}", image->height, image->width, image->channels);
}

[[noreturn]] void refuse_absent(const ModelCard& card, size_t k, const Frame& frame) {
  const std::string& name = card.columns[k].name;
  const auto is_unnamed = [](const Column& column) { return column.name.empty(); };
  if (std::ranges::all_of(frame.columns, is_unnamed) ||
      std::ranges::all_of(card.columns, is_unnamed)) {
    fail("the model was trained on {} and this has {}; without names, they cannot be matched",
         counted(card.columns.size(), "column"), frame.columns.size());
  }
  fail(
      "the model uses the column {}, which is not here. If new data will not have it, as with the "
      "outcome of a prediction task, train with --ignore {}",
      in_quotes(label(card.columns, k)), shell_word(name.empty() ? std::to_string(k + 1) : name));
}

}  // namespace

Schema model_schema(const ModelCard& card) {
  Schema schema{.image = card.image};
  for (const Column& column : card.columns) {
    if (is_modelled(column.role)) schema.levels.push_back(model_levels(column));
  }
  if (card.image && !schema.levels.empty()) {
    schema.levels.resize(card.image->values());
  }
  return schema;
}

Binding::Binding(const ModelCard& card, const Frame& frame)
    : card_(card),
      schema_(model_schema(card)),
      to_model_(card.columns.size()),
      to_frame_(card.columns.size()) {
  if (card.columns.empty()) fail("the imputer has not been fitted");
  if (card.image != frame.data.schema.image) {
    fail("the model was trained on {}, and cannot fill {}", describe_kind(card.image),
         describe_kind(frame.data.schema.image));
  }
  match(frame);
  for (int k = 0; k < std::ssize(card.columns); ++k) {
    if (is_modelled(card.columns[k].role)) links_.push_back({k, positions_[k]});
  }
}

void Binding::match(const Frame& frame) {
  positions_ = match_columns(card_.columns, frame.columns);
  for (size_t k = 0; k < positions_.size(); ++k) {
    const Column& trained = card_.columns[k];
    if (positions_[k] < 0 && is_modelled(trained.role)) refuse_absent(card_, k, frame);
    if (positions_[k] < 0 || !is_filled(trained.role)) continue;

    const Column& present = frame.columns[positions_[k]];
    if (!is_filled(present.role) && present.role != Role::empty) {
      positions_[k] = -1;
    } else if (present.role != Role::empty && present.levels.empty() != trained.levels.empty()) {
      fail("{} held {} in training, and here it does not", in_quotes(label(card_.columns, k)),
           trained.levels.empty() ? "numbers" : "categories");
    } else {
      match_levels(k, present);
    }
  }
}

void Binding::match_levels(size_t k, const Column& present) {
  const std::vector<std::string>& trained = card_.columns[k].levels;
  // Categories from a program may differ in case alone, so the very spelling comes first.
  std::map<std::string, size_t> by_spelling;
  std::map<std::string, size_t> by_key;
  for (size_t level = 0; level < trained.size(); ++level) {
    by_spelling.emplace(trained[level], level);
    by_key.emplace(level_key(trained[level]), level);
  }
  to_frame_[k].assign(trained.size(), kHole);
  for (size_t level = 0; level < present.levels.size(); ++level) {
    const std::string& spelling = present.levels[level];
    const auto alike = by_key.find(level_key(spelling));
    if (alike == by_key.end()) {
      to_model_[k].push_back(kHole);
      continue;
    }
    const bool is_same = by_spelling.contains(spelling);
    const size_t index = is_same ? by_spelling[spelling] : alike->second;
    to_model_[k].push_back(static_cast<double>(index));
    if (is_same || is_hole(to_frame_[k][index])) to_frame_[k][index] = static_cast<double>(level);
  }
  auto next = static_cast<double>(present.levels.size());
  for (double& index : to_frame_[k]) {
    if (is_hole(index)) index = next++;
  }
}

bool Binding::has_hole(const Frame& frame, int row) const {
  for (int m = 0; m < schema_.columns(); ++m) {
    if (link(m).j >= 0 && frame.has_hole(row, link(m).j)) return true;
  }
  return false;
}

void Binding::append_row(const Frame& frame, int row, Data& data) const {
  const auto cells = frame.data[row];
  const size_t first = data.values.size();
  data.values.resize(first + schema_.columns());
  for (int m = 0; m < schema_.columns(); ++m) {
    const auto [k, j] = link(m);
    const double value = j < 0 ? kHole : cells[j];
    const bool is_level = !to_model_[k].empty() && !is_hole(value);
    data.values[first + m] = is_level ? to_model_[k].at(static_cast<size_t>(value)) : value;
  }
}

Data Binding::gather_all(const Frame& frame) const {
  Data data{schema_};
  data.values.reserve(frame.rows() * schema_.levels.size());
  for (int i = 0; i < frame.rows(); ++i) append_row(frame, i, data);
  return data;
}

void Binding::for_each_chunk(
    const Frame& frame, const std::function<void(const std::vector<int>&, Data&)>& visit) const {
  std::vector<int> rows;
  Data chunk{schema_};
  const int count = frame.rows();
  for (int i = 0; i < count; ++i) {
    if (has_hole(frame, i)) {
      rows.push_back(i);
      append_row(frame, i, chunk);
    }
    if (chunk.values.size() >= kChunkCells || (i + 1 == count && !rows.empty())) {
      visit(rows, chunk);
      rows.clear();
      chunk.values.clear();
    }
  }
}

void Binding::describe_filled(Frame& frame) const {
  for (size_t k = 0; k < positions_.size(); ++k) {
    const Column& trained = card_.columns[k];
    if (positions_[k] < 0 || !is_filled(trained.role)) continue;
    Column& column = frame.columns[positions_[k]];
    column.role = trained.role;
    for (size_t level = 0; level < trained.levels.size(); ++level) {
      if (to_frame_[k][level] == static_cast<double>(column.levels.size())) {
        column.levels.push_back(trained.levels[level]);
      }
    }
    frame.data.schema.levels[positions_[k]] = model_levels(column);
  }
}

}  // namespace fillnet
