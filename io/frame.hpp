// A user's data with every column in it: what readers make, and what the Imputer takes.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/number.hpp"
#include "missingness/data.hpp"

namespace fillnet {

enum class Role {
  // The model learns and fills these,
  number,
  integer,
  category,
  ordered,
  // this one needs no model,
  constant,
  // and these pass through untouched.
  empty,
  identifier,
  date,
  text,
  ignored,
};

inline bool is_numeric(Role role) { return role <= Role::integer; }
inline bool has_levels(Role role) { return role == Role::category || role == Role::ordered; }
inline bool is_modelled(Role role) { return role <= Role::ordered; }
inline bool is_filled(Role role) { return role <= Role::constant; }
std::string_view role_name(Role);

// Limits for fills, in place of the observed ones.
struct Bounds {
  std::optional<double> low;
  std::optional<double> high;

  bool any() const { return low || high; }
};

struct Column {
  std::string name;  // empty if the file gives none
  Role role = Role::number;
  std::vector<std::string> levels;  // if there are any, a cell is an index into them
  Bounds bounds;
  Look look;
  std::vector<std::string> hole_markers;  // beyond the usual ones
  std::vector<std::string> kept_markers;  // "not applicable"

  // What make_frame measures.
  double low = 0;
  double high = 0;
  std::vector<double> choices;  // the distinct values in order, if there are ten or fewer
};

struct Frame {
  // In images, a single entry describes every pixel.
  std::vector<Column> columns;

  // In a column that passes through, the observed cells' values mean nothing.
  Data data;

  // The "not applicable" cells, which are kHole in `data` and must not be filled. Empty if there
  // are none, else one for each cell.
  std::vector<bool> kept;

  int rows() const { return data.rows(); }
  int width() const { return data.columns(); }
  bool is_images() const { return data.schema.image.has_value(); }

  // The entry of `columns` for the j-th cell of a row.
  int column_of(int j) const { return is_images() ? 0 : j; }

  bool has_hole(int row, int j) const {
    return is_hole(data[row][j]) && (kept.empty() || !kept[size_t{1} * row * width() + j]);
  }
};

// Takes row-major values. Measures each column, and finds those that are whole, constant or empty.
Frame make_frame(std::vector<Column>, std::vector<double> values,
                 std::optional<ImageShape> = std::nullopt);

// The same in two steps, for rows that are not all in memory at once.
class Measure {
 public:
  struct Extent {
    double low = std::numeric_limits<double>::infinity();
    double high = -std::numeric_limits<double>::infinity();
    bool whole = true;
    std::vector<double> distinct;  // stops growing once there are too many to be choices
    size_t holes = 0;

    void add(double value);
  };

  Measure(size_t width, std::optional<ImageShape> image)
      : width_(width), image_(image), extents_(image ? 1 : width) {}

  void add(std::span<const double> rows, const std::vector<bool>& kept);
  std::vector<size_t> holes() const;

  // Of any rows, with columns that describe all that were added.
  Frame frame(std::vector<Column>, std::vector<double> values) const;

 private:
  size_t width_;
  std::optional<ImageShape> image_;
  std::vector<Extent> extents_;
  size_t rows_ = 0;
};

// How many categories a model sees in the column: 0 if it sees a number.
int model_levels(const Column&);

// The holes in each entry of `columns`.
std::vector<size_t> count_holes(const Frame&);

// The j-th column's name or, if it has none, its position; safe to print.
std::string label(const std::vector<Column>&, size_t j);

// Equal for spellings of one category: "Male ", "male" and "MALE."; "020" and "20.0".
std::string level_key(std::string_view text);

// Equal for spellings of one column name: "Bill Length" and "bill_length".
std::string name_key(std::string_view name);

// For each of `wanted`, its position in `present` or -1. Goes by position if one side has no names.
std::vector<int> match_columns(const std::vector<Column>& wanted,
                               const std::vector<Column>& present);

}  // namespace fillnet
