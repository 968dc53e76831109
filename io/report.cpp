#include "io/report.hpp"

#include <numeric>

#include "io/charts.hpp"
#include "io/sheets.hpp"
#include "io/text.hpp"

namespace fillnet {
namespace {

constexpr size_t kMostPatterns = 10;
constexpr size_t kMostPatternColumns = 40;
constexpr size_t kMostCharts = 120;
constexpr size_t kMostStages = 12;

constexpr std::string_view kHead = R"(<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
      content="default-src 'none'; style-src 'unsafe-inline'; img-src data:">
<style>
:root { color-scheme: light dark; --page: #fff; --ink: #1d232a; --soft: #5b6672; --rule: #dde2e7;
        --observed: #9db4cc; --filled: #e0641a; }
@media (prefers-color-scheme: dark) {
  :root { --page: #15191e; --ink: #e6eaee; --soft: #9aa5b1; --rule: #303842; --observed: #58728f; }
}
body { max-width: 68rem; margin: 2rem auto; padding: 0 1rem; background: var(--page);
       color: var(--ink); font: 15px/1.45 system-ui, sans-serif; overflow-wrap: break-word; }
h1 { margin: 0; font-size: 1.6rem; }
h2 { margin: 1.6rem 0 .2rem; font-size: 1.1rem; }
p { margin: .2rem 0 .6rem; color: var(--soft); }
ul { margin: .6rem 0; padding-left: 1.2rem; }
.wide { overflow-x: auto; }
table { border-collapse: collapse; font-variant-numeric: tabular-nums; }
th, td { padding: .15rem 1.6rem .15rem 0; border-bottom: 1px solid var(--rule); text-align: left; }
tr > :nth-child(n+3) { text-align: right; white-space: nowrap; }
.cards { display: flex; flex-wrap: wrap; gap: .8rem 1.4rem; }
.pair { display: flex; flex-wrap: wrap; column-gap: 2.5rem; }
.pair > div { flex: 1 1 auto; max-width: 100%; }
.pair p { width: 0; min-width: max(100%, 18rem); }
.pair ul { width: 0; min-width: calc(100% - 1.2rem); }
figure { margin: 0; max-width: 300px; }
figcaption { font-size: .85rem; }
img { display: block; max-width: 100%; margin-bottom: 3px; image-rendering: pixelated; }
text { fill: var(--soft); font-size: 11px; }
rect.observed { fill: var(--observed); }
rect.filled { fill: var(--filled); }
polyline { fill: none; stroke: var(--soft); }
polyline.observed { stroke: var(--observed); stroke-width: 2; }
polyline.filled { stroke: var(--filled); stroke-width: 2; }
i { display: inline-block; width: .7em; height: .7em; margin-right: .3em; }
i.observed { background: var(--observed); }
i.filled { background: var(--filled); }
</style>
)";

std::string legend(std::string_view observed, std::string_view filled) {
  return fmt::format(R"(<i class="observed"></i>{} &nbsp;<i class="filled"></i>{}.)", observed,
                     filled);
}

std::string section(std::string_view heading, std::string_view guide, std::string_view style,
                    const std::string& body) {
  return fmt::format("<h2>{}</h2>\n<p>{}</p>\n<div class=\"{}\">{}</div>\n", heading, guide, style,
                     body);
}

// Where the window is wide enough.
std::string side_by_side(const std::string& left, const std::string& right) {
  return fmt::format("<div class=\"pair\"><div>{}</div><div>{}</div></div>\n", left, right);
}

std::string figure(std::string_view title, const std::string& chart) {
  return fmt::format("<figure><figcaption>{}</figcaption>{}</figure>\n", html_text(title), chart);
}

std::string columns_section(const Report& report) {
  std::string table;
  for (const std::vector<std::string>& row : outcome_table(report.outcomes, "filled")) {
    const char* tag = table.empty() ? "th" : "td";
    table += "<tr>";
    for (const std::string& cell : row) {
      table += fmt::format("<{0}>{1}</{0}>", tag, html_text(cell));
    }
    table += "</tr>\n";
  }
  std::string remarks;
  for (const std::string& note : report.dataset.notes) {
    remarks += fmt::format("<li>{}</li>\n", html_text(note));
  }
  for (const ColumnOutcome& outcome : report.outcomes) {
    if (outcome.remark.empty()) continue;
    remarks += fmt::format("<li><b>{}</b>: {}</li>\n", html_text(outcome.label),
                           html_text(outcome.remark));
  }
  return section("Expected error",
                 "Measured on observed cells that were hidden from the model: the root mean square "
                 "error for numbers, the share wrong for categories. If a value's being missing "
                 "depends on the value itself, the true error is larger.",
                 "wide", fmt::format("<table>{}</table><ul>{}</ul>", table, remarks));
}

// The columns with holes, in the file's order. If there are too many, those with the most.
std::vector<int> holed_columns(const std::vector<ColumnOutcome>& outcomes, size_t most) {
  std::vector<int> columns;
  for (int j = 0; j < std::ssize(outcomes); ++j) {
    if (outcomes[j].holes > 0) columns.push_back(j);
  }
  std::ranges::stable_sort(columns, std::greater(), [&](int j) { return outcomes[j].holes; });
  columns.resize(std::min(columns.size(), most));
  std::ranges::sort(columns);
  return columns;
}

std::string limit_note(const std::vector<int>& columns, size_t most) {
  return columns.size() < most
             ? ""
             : fmt::format(" The {} columns with the most holes are shown.", most);
}

std::string holes_section(const Report& report) {
  const Frame& frame = report.dataset.frame;
  if (frame.is_images()) {
    return section("Before and after", "Holes are orange.", "cards",
                   before_and_after(frame, report.filled)) +
           section("Where the holes are",
                   "The more often a pixel is a hole, the stronger its colour.", "cards",
                   hole_map(frame));
  }
  const std::vector<int> columns = holed_columns(report.outcomes, kMostPatternColumns);
  return section("Where the holes are",
                 "The commonest patterns: " + legend("observed", "hole") +
                     limit_note(columns, kMostPatternColumns),
                 "wide", pattern_chart(frame, commonest_patterns(frame, kMostPatterns), columns));
}

std::string distributions_section(const Report& report) {
  const std::vector<int> columns = holed_columns(report.outcomes, kMostCharts);
  std::string figures;
  for (const int j : columns) {
    const ColumnOutcome& outcome = report.outcomes[j];
    if (!is_modelled(outcome.role)) continue;
    figures += figure(fmt::format("{} ({} filled)", outcome.label, with_commas(outcome.holes)),
                      distribution_chart(report.dataset.frame, report.filled, j));
  }
  const std::string guide =
      legend("observed", report.is_draw ? "the first draw" : "filled") +
      (report.is_draw ? "" : " Best guesses spread less than real values; -m draws do not.") +
      limit_note(columns, kMostCharts);
  return figures.empty() ? "" : section("Observed beside filled", guide, "cards", figures);
}

std::string calibration_section(const ModelCard& card) {
  constexpr std::string_view kHeading = "Interval calibration";
  const auto& counts = card.quantile_counts;
  const size_t cells = std::accumulate(counts.begin(), counts.end(), size_t{0});
  if (cells == 0) {
    return section(kHeading, "Not measured: no held-out cell had an interval.", "", "");
  }
  return section(kHeading,
                 fmt::format("{} Of {}, the 50% intervals held {} and the 90% intervals {}.",
                             legend("ideal", "measured"), counted(cells, "held-out cell"),
                             percent(coverage(counts, 0.5)), percent(coverage(counts, 0.9))),
                 "cards", calibration_chart(counts));
}

std::string loss_section(std::span<const Progress> history) {
  const auto starts_anew = [](const Progress& before, const Progress& after) {
    return after.stage != before.stage || after.step <= before.step;
  };
  std::string figures;
  for (size_t stages = 0; !history.empty() && stages < kMostStages; ++stages) {
    const auto last = std::ranges::adjacent_find(history, starts_anew);
    const size_t size = last == history.end() ? history.size() : last - history.begin() + 1;
    figures += figure(history[0].stage, loss_chart(history.first(size)));
    history = history.subspan(size);
  }
  if (figures.empty()) return section("Loss", "No network was trained in this run.", "", "");
  return section("Loss", legend("training", "validation"), "cards", figures);
}

}  // namespace

std::string report_page(const Report& report) {
  // A page that is passed on should not give away the folders above the file.
  const std::filesystem::path path = report.dataset.name;
  const std::string name =
      html_text((path.has_filename() ? path : path.parent_path()).filename().string());
  std::string page(kHead);
  page += fmt::format(
      "<title>{0}: fillnet report</title>\n<h1>{0}</h1>\n"
      "<p>{1}. Filled by fillnet {2} with the method {3}.</p>\n",
      name, html_text(describe_size(report.dataset)), FILLNET_VERSION,
      html_text(report.card.method));
  if (report.dataset.shares > 1) {
    page += fmt::format("<p>The charts of holes and fills show a random {} of the rows.</p>\n",
                        with_commas(report.filled.rows()));
  }
  const std::string columns = columns_section(report);
  const std::string holes = holes_section(report);
  page += report.filled.is_images() ? columns + holes : side_by_side(columns, holes);
  page += distributions_section(report);
  page += side_by_side(calibration_section(report.card), loss_section(report.history));
  page += "</html>\n";
  return page;
}

}  // namespace fillnet
