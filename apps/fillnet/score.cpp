// fillnet score: how far a fill is from the truth, on the cells that were hidden.
#include "missingness/score.hpp"

#include <map>
#include <nlohmann/json.hpp>

#include "apps/fillnet/commands.hpp"
#include "apps/fillnet/console.hpp"
#include "io/text.hpp"

namespace fillnet {
namespace {

// The truth's columns that can be scored, which the other two files are lined up with.
class Layout {
 public:
  explicit Layout(const Frame& truth) : truth_(truth) {
    schema_.image = truth.data.schema.image;
    for (int j = 0; j < truth.width(); ++j) {
      const Column& column = truth.columns[truth.column_of(j)];
      if (!is_filled(column.role)) continue;
      cells_.push_back(j);
      // One more category stands for any that the truth does not have.
      schema_.levels.push_back(column.levels.empty() ? 0 : std::ssize(column.levels) + 1);
    }
  }

  const Column& column(size_t m) const { return truth_.columns[cells_[m]]; }
  std::string name(size_t m) const { return label(truth_.columns, cells_[m]); }

  Data read(const std::string& path, ReadOptions options) const {
    options.known = truth_.columns;
    Frame frame = read_dataset(path, options).frame;
    return naming_file(path, [&] { return line_up(std::move(frame)); });
  }

  Data line_up(Frame frame) const {
    if (frame.data.schema.image != schema_.image || frame.rows() != truth_.rows()) {
      fail("it has {}, but the truth has {}", describe_size(whole_contents(std::move(frame))),
           describe_size(whole_contents(truth_)));
    }
    if (frame.is_images()) return std::move(frame.data);

    const std::vector<int> positions = match_columns(truth_.columns, frame.columns);
    Data data{schema_, std::vector<double>(cells_.size() * frame.rows())};
    for (size_t m = 0; m < cells_.size(); ++m) {
      const int j = positions[cells_[m]];
      if (j < 0) fail("it does not have the column {}", in_quotes(name(m)));
      const std::vector<double> levels = levels_in(column(m), frame.columns[j]);
      for (int i = 0; i < frame.rows(); ++i) {
        const double value = frame.data[i][j];
        data[i][m] = levels.empty() || is_hole(value) ? value : levels[static_cast<size_t>(value)];
      }
    }
    return data;
  }

 private:
  // For each category of `present`, its index in `wanted`.
  static std::vector<double> levels_in(const Column& wanted, const Column& present) {
    std::map<std::string, size_t> indices;
    for (size_t i = 0; i < wanted.levels.size(); ++i)
      indices.emplace(level_key(wanted.levels[i]), i);
    std::vector<double> levels;
    for (const std::string& level : present.levels) {
      const auto found = indices.find(level_key(level));
      levels.push_back(found == indices.end() ? wanted.levels.size() : found->second);
    }
    return levels;
  }

  const Frame& truth_;
  Schema schema_;
  std::vector<int> cells_;
};

// `columns` is empty for images.
void print_json(const Score& score, std::span<const ColumnScore> columns, const Layout& layout) {
  using Json = nlohmann::ordered_json;
  const auto or_null = [](std::optional<double> value) { return value ? Json(*value) : Json(); };
  Json object{{"cells", score.cells},
              {"rmse", or_null(score.rmse)},
              {"share_wrong", or_null(score.share_wrong)},
              {"relative_error", or_null(score.relative_error)},
              {"changed_cells", score.changed_cells},
              {"columns", Json::array()}};
  for (size_t m = 0; m < columns.size(); ++m) {
    object["columns"].push_back({{"name", layout.name(m)},
                                 {"type", role_name(layout.column(m).role)},
                                 {"cells", columns[m].cells},
                                 {"error", columns[m].error},
                                 {"typical_error", columns[m].typical_error}});
  }
  fmt::print("{}\n", object.dump());
}

void print_text(const Score& score, std::span<const ColumnScore> columns, const Layout& layout) {
  TextTable table{{"column", "type", "hidden", "error", "with mean/mode"}};
  for (size_t m = 0; m < columns.size(); ++m) {
    const auto words = [&](double error) {
      return layout.column(m).levels.empty() ? "± " + brief(error) : percent(error) + " wrong";
    };
    if (columns[m].cells == 0) continue;
    table.push_back({layout.name(m), std::string(role_name(layout.column(m).role)),
                     with_commas(columns[m].cells), words(columns[m].error),
                     words(columns[m].typical_error)});
  }
  if (table.size() > 1) fmt::print("{}\n", lay_out(table));

  fmt::print("{}\n", counted(score.cells, "hidden cell"));
  if (score.rmse) fmt::print("RMSE of numbers: {:.4g}\n", *score.rmse);
  if (score.share_wrong) fmt::print("categories wrong: {}\n", percent(*score.share_wrong));
  if (score.relative_error) {
    fmt::print("relative error: {:.4f} (mean/mode has 1)\n", *score.relative_error);
  }
  if (score.changed_cells > 0) {
    fmt::print("the fill changed {}\n", counted(score.changed_cells, "observed cell"));
  }
}

}  // namespace

void run_score(const ScoreArguments& arguments) {
  const Frame truth = read_dataset(arguments.truth, arguments.read).frame;
  const Layout layout(truth);
  const Data holes = layout.read(arguments.holes, arguments.read);
  const Data filled = layout.read(arguments.filled, arguments.read);
  const Score score = naming_file(arguments.filled,
                                  [&] { return score_fill(layout.line_up(truth), holes, filled); });
  if (score.cells == 0) fail("{} hides no cell that the truth has", printable(arguments.holes));

  const auto columns = std::span(score.columns).first(truth.is_images() ? 0 : score.columns.size());
  (arguments.json ? print_json : print_text)(score, columns, layout);
}

}  // namespace fillnet
