#include "io/survey.hpp"

#include <unordered_map>

#include "io/cell_kinds.hpp"
#include "io/text.hpp"

namespace fillnet {
namespace {

constexpr size_t kSurveyCells = 200'000;
constexpr size_t kFewestSurveyRows = 500;
constexpr int kEnoughValues = 200;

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

}  // namespace

std::vector<Survey> survey_columns(const Table& table, const std::vector<Column>& columns) {
  std::vector<Tally> tallies(columns.begin(), columns.end());
  const size_t wanted = std::max(kSurveyCells / table.width(), kFewestSurveyRows);
  const size_t stride = (table.rows() / wanted) | 1U;  // odd, since kinds of row often alternate
  const auto wants_more = [&] { return std::ranges::any_of(tallies, &Tally::wants_more); };
  bool wanted_more = true;
  Cells cells;
  for (int k = 0; k < table.pieces(); ++k) {
    const TablePiece piece = table.piece(k);
    for (int i = 0; i < piece.rows(); ++i) {
      // A column that is mostly holes needs the rows in between as well.
      const int row = piece.first_row + i;
      const bool is_sampled = row % stride == 0;
      wanted_more = wanted_more && wants_more();
      if (!is_sampled && !wanted_more) continue;
      piece.split(i, cells);
      for (size_t j = 0; j < cells.size(); ++j) {
        if (is_sampled || tallies[j].wants_more()) tallies[j].add(cells[j], row);
      }
    }
  }
  std::vector<Survey> surveys;
  surveys.reserve(tallies.size());
  for (Tally& tally : tallies) surveys.push_back(tally.take());
  return surveys;
}

}  // namespace fillnet
