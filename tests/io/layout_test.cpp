// The ways in which one table can be saved.
#include "io/limits.hpp"
#include "io/table_write.hpp"
#include "tests/io/helpers.hpp"

namespace fillnet::test {
namespace {

const std::string kPlain = sample_table();
const std::string kBody = kPlain.substr(kPlain.find('\n') + 1);

// The saved form gives the plain one's cells, and its output is the plain one's saved likewise.
template <class Save>
void check_same(Save save) {
  const Dataset plain = parse_dataset(kPlain, {});
  const Dataset saved = parse_dataset(save(kPlain), {});
  CHECK(same_cells(saved.frame.data, plain.frame.data));
  CHECK(saved.frame.columns[2].name == "side");
  CHECK(written(saved) == save(written(plain)));
}

void check_replaced(std::string_view old, std::string_view with) {
  CAPTURE(with);
  check_same([&](const std::string& text) { return replace_all(text, old, with); });
}

void check_wrapped(const std::string& above, const std::string& below) {
  CAPTURE(above + below);
  check_same([&](const std::string& text) { return above + text + below; });
}

bool has_header(const std::string& text, const ReadOptions& options = {}) {
  return std::get<Table>(parse_dataset(text, options).source).header.has_value();
}

TEST_CASE("any separator and line ending") {
  for (const char* separator : {";", "\t", "|", " ", ", ", "; "}) check_replaced(",", separator);
  for (const char* end : {"\r\n", "\r", ",\n", "\n\n", "\n  \n", "\n,,,\n"}) {
    check_replaced("\n", end);
  }
  check_same([](const std::string& text) { return text.substr(0, text.size() - 1); });
  check_same(
      [](const std::string& text) { return replace_all(replace_all(text, ",", ";"), ".", ","); });
}

TEST_CASE("columns aligned with spaces") {
  const Dataset dataset = parse_dataset("  a     b   c\n  1   2.5   ?\n 10     ?  \"x y\"\n", {});
  CHECK(written(dataset) == "  a     b   c\n  1   2.5   \"x y\"\n 10     2.5  \"x y\"\n");
}

TEST_CASE("encodings") {
  check_wrapped("\xEF\xBB\xBF", "");
  for (const char* encoding : {"UTF-16LE", "UTF-16BE", "UTF-32LE"}) {
    check_same(
        [&](const std::string& text) { return recode("\xEF\xBB\xBF" + text, "UTF-8", encoding); });
  }
  check_replaced("high", "h\xF6her");  // Latin-1
}

TEST_CASE("titles, notes, units and totals stay where they are") {
  check_wrapped("Spring survey\n\n", ",,,\n\n");
  check_wrapped("", "\"\"\nThe end\n");
  check_wrapped("Spring survey,,,\n,,,\n", "\nSource: the survey office,,,\n");
  check_wrapped("Exported:,2024-05-01\nRows:,60\n\n", "");
  check_wrapped("# made by a logger, version 2\n", "# end\n");
  check_wrapped("sep=,\n", "Total,12.5,,900\n");
  check_wrapped("```csv\n", "```\n");
  check_wrapped("Measured,Measured,Other,Other\n", "");
  check_replaced("visits\n", "visits\nm,m,,count\n");
}

TEST_CASE("a header is told from data") {
  CHECK_FALSE(has_header(kBody));
  CHECK(parse_dataset(kBody, {}).frame.rows() == 60);
  CHECK(parse_dataset(",,,3\n" + kBody, {}).frame.rows() == 61);
  CHECK(has_header(kBody, {.header = true}));
  CHECK(has_header("name,2019,side,2020\n" + kBody));

  const std::string words = lines(30, [](int i) { return i % 3 == 0 ? "y,n,red" : "n,y,blue"; });
  CHECK_FALSE(has_header(words));
  CHECK(has_header("a,b,colour\n" + words));
  CHECK_FALSE(has_header("a,b,colour\n" + words, {.header = false}));

  const std::string numbers = lines(30, [](int i) { return fmt::format("{0}.5,{0}.25,7.{0}", i); });
  CHECK_FALSE(has_header(numbers));
  CHECK(has_header("0,1,2\n" + numbers));
  CHECK(has_header("400,410,420\n" + numbers));
  CHECK(has_header("1990,2000,2005\n" + numbers));
  CHECK(has_header("1m,3m,6m\n" + numbers));
  CHECK(has_header("2020-01,2020-02,2020-03\n" + numbers));
  CHECK_FALSE(
      has_header(lines(9, [](int i) { return fmt::format("{}1,{}2,{}3", i + 1, i + 1, i + 1); })));
  CHECK(parse_dataset("Author,Ann,\nRows,30,\n,,\na,b,c\n" + numbers, {}).frame.columns[0].name ==
        "a");
}

TEST_CASE("a last row called total is data where that is a category") {
  CHECK(parse_dataset("k,n\nmen,1\ntotal,2\nmen,3\ntotal,\n", {}).frame.rows() == 4);
}

TEST_CASE("R's row names, with or without a cell in the header") {
  for (const std::string top : {"\"\",\"a\",\"b\"\n", "\"a\",\"b\"\n"}) {
    const Frame frame = parse_dataset(top + "\"1\",4,NA\n\"2\",5,1.5\n\"3\",7,2.5\n", {}).frame;
    CHECK(frame.columns[0].role == Role::identifier);
    CHECK(frame.columns[2].name == "b");
    CHECK(frame.data[2][2] == 2.5);
  }
}

TEST_CASE("quotes hold separators, quotes and line ends") {
  const Dataset dataset = parse_dataset("k,v\r\n1,\"a, \"\"b\"\"\r\nc\"\r\n2,\"\"\r\n", {});
  CHECK(dataset.frame.columns[1].levels == std::vector<std::string>{"a, \"b\"\r\nc"});
  CHECK(written(dataset) == "k,v\r\n1,\"a, \"\"b\"\"\r\nc\"\r\n2,\"a, \"\"b\"\"\r\nc\"\r\n");
  CHECK(parse_dataset("size,n\n5\" nail,1\n6\" nail,2\n", {}).frame.rows() == 2);
  check_refused(kPlain + "1,2,\"high,3\n", {"line 62", "quote"});
  check_refused(kPlain + "1,2,\"high,3\n1,2,\"low\",3\n", {"line 62", "quote"});
}

TEST_CASE("rows of the wrong length") {
  check_refused(kPlain + "1,2,high,3,4\n", {"line 62", "5 cells"});
  check_refused(kPlain + "1,2,high\n", {"line 62", "3 cells"});
  CHECK(written(parse_dataset("a,b,c\n1,2,3\n2,1\n4\n5,2,3\n", {})) ==
        "a,b,c\n1,2,3\n2,1,3\n4,2,3\n5,2,3\n");
}

TEST_CASE("what is no table is refused by its kind") {
  check_refused("", {"empty"});
  check_refused("a,b\n", {"no data rows"});
  check_refused("PK\x03\x04 and so on", {"workbook"});
  check_refused("[{\"a\": 1}]", {"JSON"});
  check_refused("[\n  {\"a\": 1, \"b\": null},\n  {\"a\": 2, \"b\": 3}\n]\n", {"JSON"});
  check_refused("<!DOCTYPE html>\n<p>Not found</p>\n", {"HTML"});
  check_refused(recode(kPlain, "UTF-8", "UTF-16LE"), {"not text"});
  check_refused("\xFF\xFEx", {"UTF-16LE"});
}

TEST_CASE("the limits of a table") {
  check_refused(std::string(kMaxColumns + 1, ',') + "1\n", {"50,000 columns"});
  check_refused("a,b\n1," + std::string(kMaxCellBytes + 1, 'x') + "\n", {"line 2", "16 MiB"});
  check_refused("a,b\n" + lines(1001, [](int i) { return fmt::format("k{},1", i); }),
                {"line 1002", "1,000 categories"}, {.category{"a"}});
  check_refusal([] { check_cells(kMaxCells / 10 + 1, 10); }, {"2,000,000,000 cells"});
}

TEST_CASE("the long layout") {
  CHECK(written_draws(
            parse_dataset("Title\r\nn;day\r\n1,5;2020-01-02\r\n\r\n?;\r\n2,5;2020-01-03", {}), 1) ==
        ".imp;.id;n;day\r\n0;1;1,5;2020-01-02\r\n0;2;NA;NA\r\n0;3;2,5;2020-01-03\r\n"
        "1;1;1,5;2020-01-02\r\n1;2;2,5;NA\r\n1;3;2,5;2020-01-03\r\n");
  CHECK(written_draws(parse_dataset("1,2\n3,\n", {}), 1) ==
        ".imp,.id,V1,V2\n0,1,1,2\n0,2,3,NA\n1,1,1,2\n1,2,3,2\n");
}

TEST_CASE("new holes are marked like the old ones") {
  const auto hide = [](const std::string& text, const std::vector<bool>& hidden) {
    const Scratch scratch;
    const Dataset dataset = parse_dataset(text, {});
    OutputFile file(scratch / "out");
    write_table_with_holes(std::get<Table>(dataset.source), dataset.frame, hidden, file);
    file.commit();
    return read_file(scratch / "out");
  };
  CHECK(hide("a,b\n1, ?\n3, 4\n", {false, false, false, true}) == "a,b\n1, ?\n3, ?\n");
  CHECK(hide("a,b\n1,2\n3,4\n", {true, false, true, true}) == "a,b\n,2\nNaN,NaN\n");
}

}  // namespace
}  // namespace fillnet::test
