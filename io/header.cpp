#include "io/header.hpp"

#include <set>
#include <unordered_map>

#include "io/cell_kinds.hpp"
#include "io/text.hpp"

namespace fillnet {
namespace {

constexpr size_t kMostTopRows = 50;

// Quantities of one kind: dates, or numbers in the same unit. Nothing for a word.
std::optional<std::string_view> kind_of(std::string_view text) {
  if (const std::optional<Number> number = parse_number(text)) {
    return is_currency(number->suffix) ? "" : trim(number->suffix);
  }
  return is_date(text) ? std::optional<std::string_view>("a date") : std::nullopt;
}

bool is_year(double value) { return value >= 1800 && value <= 2200; }

std::vector<std::string_view> texts_of(const SampleRow& row) {
  std::vector<std::string_view> texts;
  for (const std::string_view cell : row.cells) {
    if (const Content content = content_of(cell); !content.text.empty()) {
      texts.push_back(content.text);
    }
  }
  return texts;
}

size_t distinct_texts(const SampleRow& row) {
  const auto texts = texts_of(row);
  return std::set(texts.begin(), texts.end()).size();
}

// What a column holds in the sample.
struct Profile {
  std::unordered_map<std::string_view, int> counts;

  // These leave out the top rows.
  std::set<std::string_view> kinds;
  int quantities = 0;
  int words = 0;
  bool has_fractions = false;
  double low = std::numeric_limits<double>::infinity();
  double high = -std::numeric_limits<double>::infinity();

  bool is_numeric() const { return quantities > 0 && quantities >= words; }
  bool repeats() const { return counts.size() <= static_cast<size_t>(words); }

  bool is_far(double value) const {
    const bool holds_years = is_year(low) && is_year(high);
    return std::max(low - value, value - high) > high - low || (is_year(value) && !holds_years);
  }

  void add_data(std::string_view text) {
    const auto kind = kind_of(text);
    ++(kind ? quantities : words);
    if (kind) kinds.insert(*kind);
    if (const std::optional<Number> number = parse_number(text)) {
      has_fractions = has_fractions || number->places > 0;
      low = std::min(low, number->value);
      high = std::max(high, number->value);
    }
  }
};

// How the cells of one row compare with their columns.
struct Votes {
  int words_over_numbers = 0;
  int new_words = 0;  // in a column whose other words repeat
  int like_data = 0;

  int like_names() const { return words_over_numbers + new_words; }
};

class TopFinder {
 public:
  TopFinder(const std::vector<SampleRow>& sample, const ReadOptions& options)
      : sample_(sample),
        width_(usual_width(sample)),
        top_rows_(std::min(sample.size(), kMostTopRows)) {
    for (const auto* markers : {&options.na, &options.keep}) {
      for (const auto& marker : *markers) {
        markers_.insert(fold(marker.substr(marker.find('=') + 1)));
      }
    }
    const size_t body = std::clamp<size_t>(sample.size() / 2, 1, kMostTopRows);
    for (size_t i = 0; i < sample.size(); ++i) {
      fullest_ = std::max(fullest_, std::min(texts_of(sample[i]).size(), width_));
      profiles_.resize(std::max(profiles_.size(), sample[i].cells.size()));
      for (size_t j = 0; j < sample[i].cells.size(); ++j) {
        const std::string_view text = content_of(sample[i].cells[j]).text;
        if (is_marker(text)) continue;
        ++profiles_[j].counts[text];
        if (i >= body) profiles_[j].add_data(text);
      }
    }
  }

  // The first row that is about as full as the data and reads like names, or is `required` to.
  std::optional<size_t> first_names(bool required) const {
    for (size_t i = after_details(); i < top_rows_; ++i) {
      if (is_comment(sample_[i])) continue;
      const size_t texts = texts_of(sample_[i]).size();
      const bool is_full =
          texts + std::max<size_t>(1, fullest_ / 4) >= fullest_ &&
          (texts > 1 || width_ == 1 || content_of(sample_[i].cells[0]).text.empty());
      if (is_full && (required || reads_like_names(sample_[i]))) return i;
      if (texts >= fullest_) break;
    }
    // A header may leave many names out.
    const size_t first = first_data();
    if (first == sample_.size()) return std::nullopt;
    const bool has_names = required || continues_header(sample_[first], 0);
    return has_names ? std::optional(first) : std::nullopt;
  }

  // Group names may stand above the column names, and units below them.
  TableTop header_from(size_t first) const {
    size_t header = first;
    size_t next = first + 1;
    for (; next + 1 < top_rows_; ++next) {
      const size_t names = distinct_texts(sample_[header]);
      if (!continues_header(sample_[next], names)) break;
      const bool fits_better =
          sample_[header].cells.size() > width_ && sample_[next].cells.size() == width_;
      if (distinct_texts(sample_[next]) > names || fits_better) header = next;
    }
    return {header, next};
  }

  // Where a table with no header begins.
  size_t first_data() const {
    size_t i = 0;
    while (i < sample_.size() && is_title(sample_[i])) ++i;
    return i;
  }

 private:
  bool is_marker(std::string_view text) const {
    return is_usual_marker(text) || (!markers_.empty() && markers_.contains(fold(text)));
  }

  // Lines such as "Author,Ann" can be as wide as a narrow table, but a blank row ends them.
  size_t after_details() const {
    size_t start = 0;
    for (size_t i = 0; i + 1 < top_rows_; ++i) {
      const Votes votes = vote(sample_[i]);
      const bool is_full = texts_of(sample_[i]).size() >= fullest_;
      if (is_full && votes.words_over_numbers == 0) break;
      if (is_full && votes.like_data == 0 && sample_[i].follows_blank &&
          !sample_[i + 1].follows_blank)
        start = i;
    }
    return start;
  }

  bool is_comment(const SampleRow& row) const {
    return row.cells[0].starts_with('#') && row.cells.size() != width_;
  }

  bool is_title(const SampleRow& row) const {
    if (width_ == 1) return false;
    if (is_comment(row) || row.cells.size() == 1) return true;
    const Votes votes = vote(row);
    return votes.like_names() > 0 && votes.like_data == 0 && texts_of(row).size() == 1;
  }

  Votes vote(const SampleRow& row) const {
    Votes votes;
    for (size_t j = 0; j < row.cells.size(); ++j) {
      const std::string_view text = content_of(row.cells[j]).text;
      if (is_marker(text)) continue;
      const Profile& profile = profiles_[j];
      const auto kind = kind_of(text);
      if (profile.is_numeric() && text != "0" && !(kind && profile.kinds.contains(*kind))) {
        ++votes.words_over_numbers;
      } else if (profile.is_numeric() || profile.counts.at(text) > 1 || kind) {
        ++votes.like_data;
      } else if (profile.repeats()) {
        ++votes.new_words;
      }
    }
    return votes;
  }

  // Years, wavelengths, or the 0, 1, 2 that pandas writes: rising whole numbers unlike the data.
  bool is_ruler(const SampleRow& row, const Votes& votes) const {
    std::vector<double> marks;
    size_t far = 0;
    size_t unlike = 0;
    for (size_t j = 0; j < row.cells.size(); ++j) {
      const std::string_view text = content_of(row.cells[j]).text;
      const std::optional<double> mark = parse_plain(text);
      if (!mark || !all_digits(text)) continue;
      marks.push_back(*mark);
      if (profiles_[j].is_far(*mark)) ++far;
      if (profiles_[j].is_far(*mark) || profiles_[j].has_fractions) ++unlike;
    }
    if (marks.size() < 2 || votes.like_data > std::ssize(marks) || sample_.size() < 6) return false;
    bool is_even = true;
    for (size_t k = 1; k < marks.size(); ++k) {
      if (marks[k] <= marks[k - 1]) return false;
      is_even = is_even && marks[k] - marks[k - 1] == marks[1] - marks[0];
    }
    const bool is_long_enough = marks.size() > 2 || marks == std::vector{0.0, 1.0};
    return far == marks.size() || (is_even && is_long_enough && 2 * unlike >= marks.size());
  }

  bool reads_like_names(const SampleRow& row) const {
    const Votes votes = vote(row);
    if (votes.like_data == 0) return !std::ranges::all_of(texts_of(row), is_usual_marker);
    return votes.like_names() > votes.like_data ||
           votes.words_over_numbers >= std::min(votes.like_data, 2) || is_ruler(row, votes);
  }

  bool continues_header(const SampleRow& row, size_t names_so_far) const {
    const Votes votes = vote(row);
    const bool is_bracketed =
        std::ranges::all_of(texts_of(row), [](auto text) { return has("([", text[0]); });
    const bool names_more = votes.like_names() > 1 && distinct_texts(row) > names_so_far;
    return votes.like_data == 0 &&
           (votes.words_over_numbers > (is_bracketed ? 0 : 1) || names_more);
  }

  const std::vector<SampleRow>& sample_;
  size_t width_;
  size_t top_rows_;
  size_t fullest_ = 0;
  std::set<std::string> markers_;
  std::vector<Profile> profiles_;
};

// The row that holds the most of a saved model's names, if that is over half of them.
std::optional<size_t> row_of_names(const std::vector<SampleRow>& sample,
                                   const std::vector<Column>& known) {
  std::set<std::string> names;
  for (const Column& column : known) {
    if (!column.name.empty()) names.insert(name_key(column.name));
  }
  std::optional<size_t> best;
  size_t most = names.size() / 2;
  for (size_t i = 0; i < std::min(sample.size(), kMostTopRows) && most < names.size(); ++i) {
    std::set<std::string> found;
    for (const std::string_view cell : sample[i].cells) {
      if (std::string key = name_key(cell_text(cell)); names.contains(key)) found.insert(key);
    }
    if (found.size() <= most) continue;
    best = i;
    most = found.size();
  }
  return best;
}

}  // namespace

TableTop find_top(const std::vector<SampleRow>& sample, const ReadOptions& options) {
  const TopFinder finder(sample, options);
  if (options.header.value_or(true)) {
    std::optional<size_t> names = row_of_names(sample, options.known);
    if (!names) names = finder.first_names(options.header.has_value());
    if (names) return finder.header_from(*names);
  }
  return {std::nullopt, finder.first_data()};
}

}  // namespace fillnet
