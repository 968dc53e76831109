// What a column is taken for, and what counts as a hole in it.
#include "io/text.hpp"
#include "tests/io/helpers.hpp"

namespace fillnet::test {
namespace {

using Texts = std::vector<std::string>;

// A table whose second column holds cell(0), cell(1), ...
template <class Cell>
std::string table_of(const std::string& name, int rows, Cell cell) {
  return "x\t" + name + "\n" +
         lines(rows, [&](int i) { return fmt::format("{}.5\t{}", i % 17, cell(i)); });
}

std::string table_of(const Texts& cells, int repeats = 1) {
  const auto count = static_cast<int>(cells.size());
  return table_of("v", count * repeats, [&](int i) { return cells[i % count]; });
}

Column second(const std::string& text, const ReadOptions& options = {}) {
  return parse_dataset(text, options).frame.columns.at(1);
}

std::string_view role_of(const std::string& text, const ReadOptions& options = {}) {
  return role_name(second(text, options).role);
}

size_t holes_of(const std::string& text, const ReadOptions& options = {}) {
  return count_holes(parse_dataset(text, options).frame).at(1);
}

TEST_CASE("numbers are read, and written back, as people write them") {
  struct Case {
    Texts cells;
    double low, high;
    std::string middle;  // how 1234.5 is then written
  };
  for (const Case& c :
       std::vector<Case>{{{"-1.50", "2000.25"}, -1.5, 2000.25, "1234.50"},
                         {{"-1,5", "2000,25"}, -1.5, 2000.25, "1234,5"},
                         {{"$5.00", "$12,000.75"}, 5, 12000.75, "$1,234.50"},
                         {{"-5,00 €", "12.000,75 €"}, -5, 12000.75, "1.234,50 €"},
                         {{" $(3.50)", " $-   ", " $2,000.50 "}, -3.5, 2000.5, "$1,234.5"},
                         {{"(3.5)", "2 000.5"}, -3.5, 2000.5, "1 234.5"},
                         {{"−3.5", "2'000.5"}, -3.5, 2000.5, "1'234.5"},
                         {{"3.5-", "+2000.5"}, -3.5, 2000.5, "1234.5"},
                         {{"0", "12.5%", "2000.5%"}, 0, 2000.5, "1234.5%"},
                         {{"1.5 kg", "2000.5 kg"}, 1.5, 2000.5, "1234.5 kg"},
                         {{"1.0000e-02", "2.0005E+03"}, 0.01, 2000.5, "1.2345e+03"},
                         {{"950", "12,000"}, 950, 12000, "1,234.5"}}) {
    CAPTURE(c.middle);
    const Column column = second(table_of(c.cells));
    CHECK(column.low == c.low);
    CHECK(column.high == c.high);
    CHECK(format_number(1234.5, column.look) == c.middle);
  }
}

TEST_CASE("a separator that could mean either is not guessed") {
  const std::string text = "a;b\n950;x\n1.234;y\n800;x\n";
  check_refused(text, {"line 3", "1.234", "--decimal"});
  CHECK(parse_dataset(text, {.point = ','}).frame.columns[0].high == 1234);
  CHECK(parse_dataset("a;b\n950;0,5\n1.234;1,5\n", {}).frame.columns[0].high == 1234);
}

TEST_CASE("a stray word is an error, and no change of type") {
  for (const std::string word : {"1.2O5", "inf", "12x", "about 3", "<0.5", "1,5", "1e999", "5%"}) {
    const std::string text =
        table_of("v", 50, [&](int i) { return i == 40 ? word : fmt::format("{}.25", i); });
    check_refused(text, {"line 42", word, "'v'"});
    CHECK(holes_of(text, {.na{"v=" + word}}) == 1);
  }
  check_refused(table_of({"1", "2", "3", "4", "refused"}, 5), {"refused", "--keep"});
  CHECK(role_of(table_of({"1", "2", "3", "4", "refused"}, 5), {.category{"v"}}) == "category");
  check_refused(table_of({"0", "1", "-"}, 9), {"--na v=-"});
  check_refused(table_of({"1e300", "2e300"}), {"line 2", "limit of ±1e+140"});
  // Far below the rows that are surveyed.
  check_refused(table_of("v", 300'001, [](int i) { return i == 299'999 ? "one" : "2"; }),
                {"line 300001"});
}

TEST_CASE("roles") {
  const auto counting = [](const std::string& name, const char* form) {
    return table_of(name, 40, [&](int i) { return fmt::format(fmt::runtime(form), i + 1); });
  };
  CHECK(role_of(table_of({"1.5", "2"})) == "number");
  CHECK(role_of(table_of({"1", "too few to tell", "2"})) == "category");
  CHECK(role_of(table_of({"1.0", "2.0"})) == "integer");
  CHECK(role_of(table_of({"2.5", "", "2.50"})) == "constant");
  CHECK(role_of(table_of({"", "NA"})) == "empty");
  CHECK(role_of(table_of({"\"1\"", "\"2\""}, 9)) == "category");
  CHECK(role_of(table_of({"020", "120"}, 9)) == "category");
  CHECK(role_of(table_of({"1st", "2nd", "3rd", "3rd", "3rd"}, 9)) == "category");
  CHECK(role_of(table_of({"0", "1", "2", "3+"}, 9)) == "category");
  CHECK(role_of(table_of({"007", "12", "3", "4", "15", "6"})) == "integer");
  CHECK(role_of(table_of({"The sample was lost.", "It rained all day."}, 9)) == "text");
  for (const char* date : {"2021-03-04", "4/3/21", "04.03.2021", "4 Mar 2021", "18:30:00"}) {
    CHECK(role_of(table_of({date}, 9)) == "date");
  }
  CHECK(role_of(counting("v", "K{}")) == "identifier");
  CHECK(role_of(counting("v", "Person {}")) == "text");
  CHECK(role_of(counting("PatientId", "{}")) == "identifier");
  CHECK(role_of(counting("invoice no", "{}")) == "identifier");
  CHECK(role_of(counting("day", "{}")) == "integer");
  CHECK(role_of(counting("PatientId", "{}"), {.number{"2"}}) == "integer");
  CHECK(role_of(counting("v", "{}"), {.ignore{"V"}}) == "ignored");
  CHECK(role_of(lines(40, [](int i) { return fmt::format("{}.5,{}", i, 530000 + i * 7); })) ==
        "identifier");
}

TEST_CASE("hundreds of words are categories if each is used often") {
  const auto towns = [](int count, int rows) {
    return table_of("v", rows, [&](int i) { return fmt::format("town {}", i % count); });
  };
  CHECK(second(towns(400, 2000)).levels.size() == 400);
  CHECK(role_of(towns(400, 1000)) == "text");
  CHECK(role_of(towns(1001, 6000)) == "text");
}

TEST_CASE("dates that read as numbers are dates") {
  const auto months = [](const char* form, int last) {
    return table_of("v", last, [&](int i) { return fmt::format(fmt::runtime(form), i + 1); });
  };
  for (const char* form :
       {"2021{:02}", "2021{:02}28", "2021{:02}28235900", "{}282021", "{:02}.2021"}) {
    CAPTURE(form);
    CHECK(role_of(months(form, 12)) == "date");
    CHECK(role_of(months(form, 13)) != "date");
  }
  CHECK(role_of(months("5021{:02}", 12)) == "integer");
}

TEST_CASE("where every cell is quoted, quotes mean nothing") {
  const Frame frame =
      parse_dataset("\"n\",\"c\"\n\"1\",\"NA\"\n\"NA\",\"a\"\n\"2\",\"b\"\n", {}).frame;
  CHECK(frame.columns[0].role == Role::integer);
  CHECK(count_holes(frame) == std::vector<size_t>{1, 1});
}

TEST_CASE("spellings of a category are one category") {
  CHECK(second(table_of(
                   {"Male", " male", "male ", "MALE.", "Été", "ÉTÉ", "Été", "a  b", "a b", "a b"}))
            .levels == Texts{"male", "Été", "a b"});
}

TEST_CASE("ordered categories") {
  const std::string text = table_of({"high", "Low", "mid"});
  const Frame frame = parse_dataset(text, {.ordered{"v=low,mid,high"}}).frame;
  CHECK(frame.data.schema.levels[1] == 0);
  CHECK(frame.data[0][1] == 2);
  CHECK(frame.columns[1].levels == Texts{"Low", "mid", "high"});
  check_refused(text, {"line 4", "'mid'"}, {.ordered{"v=low,high"}});
}

TEST_CASE("hole markers") {
  CHECK(holes_of(
            table_of({"1", "2", "", "na", "N/A", "NaN", "NULL", "?", ".", "#n/a", "\"NA\""})) == 9);
  CHECK(holes_of(table_of({"1,5", "-200", "-200,0", "2,5"}), {.na{"-200"}}) == 2);
  const Dataset kept = parse_dataset(table_of({"1", "Skipped", "", "2"}), {.keep{"skipped"}});
  CHECK(written(kept) == table_of({"1", "Skipped", "2", "2"}));
}

TEST_CASE("NA is a category where the file marks its holes another way") {
  const auto country_holes = [](const std::string& hole, const std::string& namibia,
                                const ReadOptions& options = {}) {
    return holes_of(fmt::format("n,country\n1,ZA\n{},{}\n3,BW\n4,ZA\n", hole, namibia), options);
  };
  CHECK(country_holes("", "NA") == 0);
  CHECK(country_holes("?", "NA") == 0);
  CHECK(country_holes("NA", "\"NA\"") == 0);
  CHECK(country_holes("NA", "NA") == 1);
  CHECK(country_holes("2", "NA") == 1);
  CHECK(country_holes("", "NA", {.na{"NA"}}) == 1);
}

TEST_CASE("a code for missing values stops the run") {
  for (const std::string code : {"-200", "9999", "99"}) {
    const std::string text = "a,b\n" + lines(40, [&](int i) {
                               return fmt::format("{},{}", i % 9 == 1 ? code : std::to_string(i),
                                                  i % 9 == 2 ? code : std::to_string(i % 12));
                             });
    check_refused(text, {"--na " + code, "--number"});
    CHECK(holes_of(text, {.na{code}}) == 5);
    CHECK(holes_of(text, {.number{"a", "b"}}) == 0);
  }
  check_refused(table_of({"1", "2", "3", "-999"}, 3), {"--na -999"});
  check_refused(table_of({"18", "45", "90", "999"}, 3), {"--na 999"});
  CHECK(holes_of(table_of({"0", "100", "20000", "99999"}, 3)) == 0);
  CHECK(holes_of("a,b\n" + lines(30, [](int i) { return fmt::format("{0},{0}", i % 3 - 1); })) ==
        0);
}

TEST_CASE("flags that do not suit the file are named") {
  const std::string text = table_of({"1", "2"});
  check_refused(text, {"--ignore", "'w'"}, {.ignore{"w"}});
  check_refused(text, {"--na", "'3'"}, {.na{"3=x"}});
  check_refused(text, {"LO:HI"}, {.bounds{"v=5:1"}});
  check_refused(text, {"two types"}, {.category{"v"}, .number{"2"}});
}

TEST_CASE("users' text cannot drive a terminal or a shell") {
  CHECK(printable("a\x1B[2J\xFF\xC2\x9B é") == "a\\x1B[2J\\xFF\\xC2\\x9B é");
  CHECK(shell_word("a b'$(c)") == "'a b'\\''$(c)'");
  CHECK(display_width("é表") == 3);
}

}  // namespace
}  // namespace fillnet::test
