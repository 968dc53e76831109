// fillnet ampute: hide cells on purpose, to try a method where the truth is known.
#include "apps/fillnet/commands.hpp"
#include "apps/fillnet/console.hpp"
#include "io/text.hpp"

namespace fillnet {
namespace {

// Only the columns that can be filled again lose cells: not identifiers, dates or free text.
double ampute_table(Frame& frame, const AmputeArguments& arguments) {
  std::vector<int> chosen;
  Data part;
  for (int j = 0; j < frame.width(); ++j) {
    if (!is_filled(frame.columns[j].role)) continue;
    chosen.push_back(j);
    part.schema.levels.push_back(frame.data.schema.levels[j]);
  }
  if (chosen.empty()) fail("no column holds numbers or categories, so there is nothing to hide");
  for (int i = 0; i < frame.rows(); ++i) {
    for (const int j : chosen) part.values.push_back(frame.data[i][j]);
  }

  const double rate = ampute(part, arguments.amputation, arguments.device);
  for (int i = 0; i < frame.rows(); ++i) {
    for (size_t m = 0; m < chosen.size(); ++m) frame.data[i][chosen[m]] = part[i][m];
  }
  return rate;
}

}  // namespace

void run_ampute(const AmputeArguments& arguments) {
  const Console console(arguments.quiet);
  keep_apart({arguments.output}, {arguments.data});
  check_writable(arguments.output);
  const Dataset dataset = read_dataset(arguments.data, arguments.read);
  console.say(introduce(dataset));

  Frame holed = dataset.frame;
  const double rate = holed.is_images() ? ampute(holed.data, arguments.amputation, arguments.device)
                                        : ampute_table(holed, arguments);
  write_with_holes(dataset, holed, arguments.output);

  const double rows = arguments.amputation.rows;
  console.say(fmt::format("hid {:.1f}% of the cells{}\n", 100 * rate,
                          rows < 1 ? fmt::format(" in {} of the rows", percent(rows)) : ""));
  console.wrote(arguments.output);
}

}  // namespace fillnet
