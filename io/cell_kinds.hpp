// Telling from its text alone what a cell is.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "io/element.hpp"
#include "io/frame.hpp"

namespace fillnet {

// Empty, NA, N/A, NaN, null, ?, ., #N/A and a few more, in any letter case.
bool is_usual_marker(std::string_view text);

// The one marker that may also be a category: Namibia, North America, sodium, "no alley".
bool is_na(std::string_view text);

// A date or a time of day, in any common spelling.
bool is_date(std::string_view text);

// Whether the whole text is a date from 1900 to 2099, in this format of strptime.
bool is_date_in(std::string_view text, const char* format);

// The markers that the user gave for one column. A number matches however it is written.
class Markers {
 public:
  enum class Kind { none, hole, kept };

  // Among floats that are `stored` narrower than a double, -999.9 means the nearest of them.
  explicit Markers(const Column&, ElementType stored = {'f', sizeof(double)});
  Kind of_text(std::string_view text) const;

  Kind of_number(double value) const {
    for (const Marker& marker : markers_) {
      if (marker.number == value) return marker.kind;
    }
    return Kind::none;
  }

 private:
  struct Marker {
    Kind kind;
    std::string text;
    double number;  // NaN if it is none
  };
  std::vector<Marker> markers_;
};

}  // namespace fillnet
