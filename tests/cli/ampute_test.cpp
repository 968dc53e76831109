// fillnet ampute and score, from the outside.
#include <nlohmann/json.hpp>

#include "io/npy.hpp"
#include "tests/cli/shell.hpp"

namespace fillnet::test {
namespace {

TEST_CASE("ampute empties cells that can be filled again, and changes no other byte") {
  const Shell shell;
  std::string table = "id,x,kind\r\n";
  std::string wanted = table;
  for (int i = 0; i < 50; ++i) {
    table += fmt::format("row{},{}.50,\"{}\"\r\n", i, i * i % 17, i % 2 == 0 ? "a" : "b");
    wanted += fmt::format("row{},,\"{}\"\r\n", i, i % 2 == 0 ? "a" : "b");
  }
  shell.write("t.csv", table);
  const Result result =
      shell.succeeds("fillnet ampute t.csv -o - --mechanism fixed-patch --rate .5");
  CHECK(result.out == wanted);
  CHECK(contains(result.err, "hid 50.0% of the cells"));
}

TEST_CASE("ampute keeps an array's type, and so all its digits") {
  const Shell shell;
  std::string bytes = npy_header({'f', 8}, {10, 6, 6});
  for (int i = 0; i < 360; ++i) {
    const double value = 1 / (i + 3.);
    bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
  }
  shell.write("x.npy", bytes);
  shell.succeeds("fillnet ampute x.npy -o h.npy --mechanism square --rate 0.75");
  const auto score =
      nlohmann::json::parse(shell.succeeds("fillnet score x.npy h.npy x.npy --json").out);
  CHECK(score["cells"] == 270);
  CHECK(score["changed_cells"] == 0);
  CHECK(score["rmse"] == 0);
}

TEST_CASE("ampute refuses what it cannot do, and writes nothing") {
  const Shell shell;
  const std::string ampute = "fillnet ampute in.csv -o out.csv --mechanism ";
  shell.fails(ampute + "qmnar --rate 0.95", 1, "the nearest rate is");
  shell.fails(ampute + "patches --rate 0.2", 1, "needs images");
  shell.fails(ampute + "mcar --rate 20", 2, "--rate");
  shell.fails(ampute + "mcar --rate nan", 2, "--rate");
  shell.fails(ampute + "mixed --rate 0.2", 2, "--mechanism");
  shell.fails("fillnet ampute in.csv -o in.csv --mechanism mcar --rate 0.2", 1, "in.csv");
}

TEST_CASE("score matches columns and categories by name") {
  const Shell shell;
  shell.write("truth.csv", "x,kind\n1,a\n3,a\n8,b\n10,c\n");
  shell.write("holes.csv", "x,kind\n1,a\n3,a\nNA,NA\nNA,NA\n");
  shell.write("filled.csv", "kind,x\na,1\na,3\nb,5\nunheard of,14\n");
  const std::string command = "fillnet score truth.csv holes.csv filled.csv";
  const auto score = nlohmann::json::parse(shell.succeeds(command + " --json").out);
  CHECK(score["rmse"].get<double>() == doctest::Approx(std::sqrt(12.5)));
  CHECK(score["share_wrong"] == 0.5);
  CHECK(score["columns"][1]["name"] == "kind");
  CHECK(contains(shell.succeeds(command).out, "relative error: 0.5000"));

  shell.write("short.csv", "x,kind\n1,a\n3,a\n");
  shell.fails("fillnet score truth.csv holes.csv holes.csv", 1, "row 3 still has a hole");
  shell.fails("fillnet score truth.csv holes.csv short.csv", 1, "short.csv: it has 2 rows");
  shell.fails("fillnet score truth.csv truth.csv filled.csv", 1, "hides no cell");
}

}  // namespace
}  // namespace fillnet::test
