#include "io/survey.hpp"

#include <unordered_map>

#include "io/cell_kinds.hpp"
#include "io/text.hpp"

namespace fillnet {
namespace {

constexpr size_t kSurveyCells = 200'000;
constexpr size_t kFewestSurveyRows = 500;
constexpr int kEnoughValues = 200;
constexpr int kRowsAtOnce = 256;

class Tally {
 public:
  explicit Tally(const Column& column) : markers_(column) {}

  void add(std::string_view cell, int row) {
    const auto found = places_.find(trim(cell));
    const bool is_new = found == places_.end();
    if (is_new) cell = survey_.texts.emplace_back(trim(cell));  // to outlive its piece
    Place& place = is_new ? places_[cell] : found->second;
    if (is_new) {
      const Content content = content_of(cell);
      if (markers_.of_text(content.text) != Markers::Kind::none) return;
      place.list = is_usual_marker(content.text) ? &Survey::markers : &Survey::values;
      place.index = (survey_.*place.list).size();
      (survey_.*place.list).push_back({content.text, content.quoted, 0, row});
    }
    if (place.list != nullptr) ++(survey_.*place.list)[place.index].count;
    if (place.list == &Survey::values) ++values_;
  }

  bool wants_more() const { return values_ < kEnoughValues; }
  Survey take() { return std::move(survey_); }

 private:
  struct Place {
    std::vector<Spelling> Survey::*list = nullptr;
    size_t index = 0;
  };

  Markers markers_;
  std::unordered_map<std::string_view, Place> places_;
  Survey survey_;
  int values_ = 0;
};

// Column by column, so that a wide table's tallies do not push each other out of the cache.
void tally_rows(const TablePiece& piece, int first, int last, size_t stride,
                std::vector<Tally>& tallies) {
  // A column that is mostly holes needs the rows between the sampled ones as well.
  const auto is_sampled = [&](int row) { return row % stride == 0; };
  const bool wants_all = std::ranges::any_of(tallies, &Tally::wants_more);
  std::vector<std::pair<int, Cells>> rows;
  for (int i = first; i < last; ++i) {
    const int row = piece.first_row + i;
    if (wants_all || is_sampled(row))
      piece.split(i, rows.emplace_back(row, Cells(piece.width)).second);
  }
  for (size_t j = 0; j < tallies.size(); ++j) {
    for (const auto& [row, cells] : rows) {
      if (tallies[j].wants_more() || is_sampled(row)) tallies[j].add(cells[j], row);
    }
  }
}

}  // namespace

std::vector<Survey> survey_columns(const Table& table, const std::vector<Column>& columns) {
  std::vector<Tally> tallies(columns.begin(), columns.end());
  const size_t wanted = std::max(kSurveyCells / table.width(), kFewestSurveyRows);
  const size_t stride = (table.rows() / wanted) | 1U;  // odd, since kinds of row often alternate
  for (int k = 0; k < table.pieces(); ++k) {
    const TablePiece piece = table.piece(k);
    for (int i = 0; i < piece.rows(); i += kRowsAtOnce) {
      tally_rows(piece, i, std::min(i + kRowsAtOnce, piece.rows()), stride, tallies);
    }
  }
  std::vector<Survey> surveys;
  surveys.reserve(tallies.size());
  for (Tally& tally : tallies) surveys.push_back(tally.take());
  return surveys;
}

}  // namespace fillnet
