// A file that is cut into many pieces, and of which memory holds a share, reads like a whole one.
#include <fstream>

#include "io/model_file.hpp"
#include "io/npy.hpp"
#include "io/outcome.hpp"
#include "tests/io/helpers.hpp"

namespace fillnet::test {
namespace {

ReadOptions in_pieces(ReadOptions options = {}) {
  options.most_rows = 50;
  options.threads = 3;
  options.piece_size = 256;
  return options;
}

// All that a reading decides and writes, or why it is refused.
std::string outcome_of(const std::string& bytes, const ReadOptions& options) {
  try {
    const Dataset dataset = parse_dataset(bytes, options);
    ModelCard card{.method = "mean", .columns = dataset.frame.columns};
    card.errors.resize(card.columns.size());
    std::string all = encode_model({card}) + describe_size(dataset);
    for (const std::string& note : dataset.notes) all += note;
    return all + written(dataset) + written_draws(dataset, 2);
  } catch (const std::runtime_error& error) {
    return error.what();
  }
}

void check_alike(const std::string& bytes, std::string_view mention,
                 const ReadOptions& options = {}) {
  CAPTURE(mention);
  const std::string whole = outcome_of(bytes, options);
  CHECK(contains(whole, mention));
  CHECK((outcome_of(bytes, in_pieces(options)) == whole));
}

const std::string kRows = sample_table(400);

TEST_CASE("the last lines count as much as the first") {
  const Dataset dataset = parse_dataset(kRows, in_pieces());
  CHECK(dataset.pieces() > 20);
  CHECK(dataset.shares == 8);

  check_alike(kRows + "1,7.5,rare,1\n,,,2\n", "7.50,rare,2");
  check_alike(kRows + "1,oops,low,1\n", "line 402: 'oops'");
  check_alike(kRows + "1,2,low,3,4\n", "line 402 has 5 cells");
  check_alike(kRows + "1,2,low\n", "line 402 has 3 cells");
  check_alike(kRows + "1,2,\"low,3\n", "line 402: a quote is never closed");
  check_alike(kRows + "1,-999,low,1\n1,-999,low,1\n", "looks like a code");
  check_alike(kRows + "1,2,other,1\n1,oops,low,1\n", "line 402", {.ordered{"side=low,high"}});
  check_alike(kRows + "1,n/k,n/k,1\n", "1,n/k,n/k,1", {.keep{"n/k"}});
  check_alike("Title\n\n" + kRows + "\nTotal,1,,2\nSource: us\n", "from line 405 on is a footer");
  const std::string empty_rows = lines(300, [](int) { return ",,,"; });
  check_alike(kRows + "Total,1,,2\n" + empty_rows + "Source: us\n" + empty_rows,
              "from line 402 on is a footer");
  check_alike("a,b\n" + lines(300, [](int) { return "1,"; }) + "2,3\n", "1,3\n2,3");
  check_alike("a,b\n" + lines(1001, [](int i) { return fmt::format("k{},1", i); }), "line 1002",
              {.category{"a"}});
}

TEST_CASE("pieces end only between rows") {
  const std::string long_cell = "\"" + lines(200, [](int) { return R"(1,"",2)"; }) + "\"";
  const std::string quoted =
      "n,note\n" + lines(200, [&](int i) {
        return fmt::format("{},{}", i % 9 == 0 ? "" : std::to_string(i % 30),
                           i % 50 == 7 ? long_cell : fmt::format("\"a\n{}\"", i));
      });
  for (const char* line_end : {"\n", "\r\n", "\r", "\r\r\n"}) {
    check_alike(replace_all(quoted, "\n", line_end), "200 rows");
    check_alike(replace_all(quoted + "x,y\n", "\n", line_end), "'x' in column 'n'");
  }
  check_alike(kRows + std::string(3000, '\n') + "# a remark\n1,,low,1", "401 rows");
  check_alike(recode("\xEF\xBB\xBF" + kRows, "UTF-8", "UTF-16BE"), "400 rows");
}

TEST_CASE("arrays are cut into pieces too") {
  Data data{{std::vector<int>(6)}};
  for (int i = 0; i < 1800; ++i) data.values.push_back(i % 11 == 0 ? kHole : i % 97);
  const std::string table = npy_header_of(data.schema, 300) + npy_rows(data);
  CHECK(parse_dataset(table, in_pieces()).pieces() > 5);
  check_alike(table, "300 rows");
  const Frame share = parse_dataset(table, in_pieces()).share(0);
  const Frame whole = parse_dataset(table, {}).frame;
  CHECK(same_cells(share.data, dealt_contents(whole, 50).share(0).data));
  check_alike(replace_all(table, "False", "True "), "300 rows");  // Fortran order

  data.schema.image = {2, 3};
  const std::string images = npy_header_of(data.schema, 300) + npy_rows(data);
  CHECK((written(parse_dataset(images, in_pieces())) == written(parse_dataset(images, {}))));

  std::string cifar;
  for (int i = 0; i < 3 * 3073; ++i) cifar += static_cast<char>(i % 3073 == 0 ? i / 3073 : i % 200);
  const ReadOptions holes{.na{"7"}};
  CHECK((written_draws(parse_dataset(cifar, in_pieces(holes)), 2) ==
         written_draws(parse_dataset(cifar, holes), 2)));
}

TEST_CASE("a marker finds the float that an array holds for it") {
  const Data images{{std::vector<int>(4), ImageShape{2, 2}},
                    {-999.9, 1, std::numeric_limits<double>::max(), 2}};
  std::string floats = npy_header_of(images.schema, 1) + npy_rows(images);
  floats.replace(floats.size() - 4, 4, "\0\0\x80\xFF", 4);  // minus infinity
  CHECK(parse_dataset(floats, {.na{"-999.9", "3.4028235e38", "-Inf"}}).holes[0] == 3);
  // A text's numbers are doubles, of which a float would confuse these two.
  CHECK(parse_dataset("a\n999999999\n1000000000\n", {.na{"999999999"}}).holes[0] == 1);
}

TEST_CASE("the shares of a sorted file hold each row once, and each is spread over all of it") {
  const auto row = [](int i) { return fmt::format("{}.5,{},{}", i, i % 8, i == 377 ? "1.5" : ""); };
  const Dataset dataset = parse_dataset("at,phase,rare\n" + lines(400, row), in_pieces());
  std::vector<int> times(400);
  for (int k = 0; k < dataset.shares; ++k) {
    const Frame share = dataset.share(k);
    REQUIRE(share.rows() == 50);
    std::vector<int> phases(8);
    for (int i = 0; i < 50; ++i) {
      const auto at = static_cast<int>(share.data[i][0]);
      CHECK(at / 8 == i);
      ++times[at];
      ++phases[at % 8];
    }
    CHECK(std::ranges::max(phases) < 15);  // every eighth row would be all of one phase
  }
  CHECK(std::ranges::count(times, 1) == 400);
  CHECK(count_holes(dataset.frame)[2] == static_cast<size_t>(dataset.frame.rows()) - 1);
}

TEST_CASE("many bytes stay in a file") {
  const Scratch scratch;
  for (const std::string name : {"plain", "packed.gz"}) {
    write_file(scratch / name, kRows);
    const Bytes bytes = Bytes::open(scratch / name, 100);
    CHECK(bytes.read() == kRows);
    CHECK(bytes.read(kRows.size() - 9, 50) == kRows.substr(kRows.size() - 9));
  }
  const std::string gap(9000, '-');
  const std::vector<Bytes::Range> ranges{{1, 2}, {3, 4}, {9004, 9006}, {18006, 18009}};
  CHECK(Bytes("abcd" + gap + "ef" + gap + "g").gather(ranges) == "bdefg");

  const Bytes bytes = Bytes::open(scratch / "plain", 100);
  std::ofstream(scratch / "plain", std::ios::app) << "1,2,low,3\n";
  check_refusal([&] { bytes.read(0, 1); }, {"changed"});
}

TEST_CASE("a character may straddle two blocks of UTF-16") {
  const std::string text = std::string(kMiB / 2 - 1, 'a') + "😀b";
  for (const char* encoding : {"UTF-16LE", "UTF-16BE"}) {
    CHECK((to_utf8(recode(text, "UTF-8", encoding), encoding).read() == text));
  }
}

}  // namespace
}  // namespace fillnet::test
