// fillnet impute, train and inspect, from the outside.
#include <csignal>

#include "io/npy.hpp"
#include "tests/cli/shell.hpp"

namespace fillnet::test {
namespace {

const std::string kQuick = " --steps 20 --hidden 16,16";

size_t holes_in(const std::string& bytes) {
  return std::ranges::count_if(parse_dataset(bytes, {}).frame.data.values, is_hole);
}

TEST_CASE("the default run fills every hole well, and says what it did") {
  const Shell shell;
  const Result result = shell.succeeds("fillnet impute in.csv");
  CHECK(result.out.empty());
  for (const char* part : {"in.csv: 200 rows, 4 columns, 57 holes (7.1%)\n", "training on ",
                           "expected error", "± ", "% wrong", "wrote in.filled.csv\n"}) {
    CHECK_MESSAGE(contains(result.err, part), result.err);
  }
  CHECK_FALSE(contains(result.err, "\r"));
  const Data filled = parse_dataset(shell.read("in.filled.csv"), {}).frame.data;
  double squares = 0;
  for (int i = 3; i < 200; i += 7) squares += std::pow(filled[i][1] - 2 * filled[i][0], 2);
  CHECK(std::sqrt(squares / 29) < 0.8);  // the mean is off by 2.3
  CHECK(holes_in(shell.read("in.filled.csv")) == 0);
}

TEST_CASE("pipes, gzip and a saved model give the same fills") {
  const Shell shell;
  const Result piped = shell.succeeds("gzip < in.csv | fillnet impute - --quiet" + kQuick);
  CHECK(piped.err.empty());
  shell.succeeds("gzip -k in.csv && fillnet impute in.csv.gz" + kQuick +
                 " && gzip -t in.filled.csv.gz");
  CHECK(shell.read("in.filled.csv.gz") == piped.out);
  shell.succeeds("fillnet train in.csv -o model" + kQuick);
  CHECK(shell.succeeds("fillnet impute in.csv --model model -o -").out == piped.out);
  CHECK(shell.succeeds("sed -n '1p;5p' in.csv | fillnet impute - --model model").out ==
        shell.succeeds("fillnet impute in.csv --model model -o - | sed -n '1p;5p'").out);
  CHECK(contains(shell.succeeds("fillnet inspect model").out, "trained on 200 rows"));
}

TEST_CASE("a saved model is fit for draws, or else says so, even with --quiet") {
  const Shell shell;
  const auto warns = [&](const std::string& flags) {
    shell.succeeds("fillnet train in.csv -o model --steps 5 --hidden 8 " + flags);
    return contains(shell.succeeds("fillnet impute in.csv --model model -m 12 --quiet").err,
                    "too narrow");
  };
  CHECK_FALSE(warns(""));
  CHECK_FALSE(warns("-m 12"));
  CHECK(warns("-m 2"));
  CHECK(warns("-m 0"));
}

TEST_CASE("draws differ from one another, follow the seed, and look like their column") {
  const Shell shell;
  const auto draw = [&](const std::string& seed) {
    return shell.succeeds("fillnet impute in.csv -o - -m 2 --seed " + seed + kQuick).out;
  };
  const std::string text = draw("7");
  CHECK(text == draw("7"));
  CHECK(text != draw("8"));

  const Frame given = parse_dataset(shell.read("in.csv"), {}).frame;
  const Frame all = parse_dataset(text, {}).frame;
  REQUIRE(all.rows() == 600);
  CHECK(count_holes(all) == std::vector<size_t>{0, 0, 0, 29, 28, 0});
  CHECK(all.columns[3].low == given.columns[1].low);
  CHECK(all.columns[3].high == given.columns[1].high);
  CHECK(all.columns[3].look == given.columns[1].look);
  CHECK(all.data[203][3] != all.data[403][3]);
}

TEST_CASE("a file with no holes comes back the same, with no training") {
  const Shell shell;
  shell.write("whole.csv", "a,b\r\n1.50,x\r\n3e0,\"y\"");
  const Result result = shell.succeeds("fillnet impute whole.csv -o -");
  CHECK(result.out == shell.read("whole.csv"));
  CHECK_FALSE(contains(result.err, "training"));
}

TEST_CASE("images, and their report") {
  const Shell shell;
  Data images{{std::vector(16, 0), ImageShape{4, 4}}};
  for (int k = 0; k < 16 * 80; ++k) images.values.push_back(k % 37 == 0 ? kHole : k % 50);
  write_npy(images, shell / "images.npy");
  shell.succeeds("fillnet impute images.npy --report page.html" + kQuick);
  CHECK(holes_in(shell.read("images.filled.npy")) == 0);
  CHECK(contains(shell.read("page.html"), "src=\"data:image/png;base64,iVBORw0KGgo"));
}

TEST_CASE("names and categories stay text in the report and on the terminal") {
  const Shell shell;
  shell.write("<i>.csv", replace_all(replace_all(sample_table(200), "side", "<script>\x1B[2J"),
                                     "high", "</svg>&"));
  const Result result = shell.succeeds("fillnet impute '<i>.csv' --report page.html" + kQuick);
  CHECK_FALSE(contains(result.err, "\x1B"));
  const std::string page = shell.read("page.html");
  for (const char* part : {"&lt;i&gt;.csv", "&lt;script&gt;", "&lt;/svg&gt;&amp;", "<polyline"}) {
    CHECK(contains(page, part));
  }
  for (const char* part : {"<script", "http:", "https:", "nan"}) CHECK_FALSE(contains(page, part));
}

TEST_CASE("inspect shows types and patterns") {
  const std::string out = Shell().succeeds("fillnet inspect in.csv --category visits").out;
  for (const char* part : {"header on line 1", "visits   category", "143   (nothing)", "29   y"}) {
    CHECK_MESSAGE(contains(out, part), out);
  }
}

TEST_CASE("bad usage exits with 2, and bad input with 1") {
  const Shell shell;
  CHECK(contains(shell.succeeds("fillnet --version").out, FILLNET_VERSION));
  CHECK(contains(shell.succeeds("fillnet impute --help").out, "Example: "));
  shell.fails("fillnet", 2, "subcommand");
  shell.fails("fillnet impute in.csv --method magic", 2, "magic");
  shell.fails("fillnet impute in.csv --steps 1 --epochs 1", 2, "--epochs");
  shell.fails("fillnet impute in.csv -m 0", 2, "-m");
  shell.fails("fillnet impute in.csv --model m --steps 5", 2, "--model");
  shell.fails("fillnet train in.csv", 2, "--output");
  shell.fails("fillnet impute absent.csv", 1, "absent.csv");
  shell.fails("fillnet impute in.csv --ignore z", 1, "'z'");
  shell.fails("fillnet impute in.csv --method mean -m 2", 1, "best guess");
  shell.fails("fillnet impute in.csv -o absent/out.csv", 1, "absent/out.csv");
}

TEST_CASE("no input is ever overwritten") {
  const Shell shell;
  shell.succeeds("fillnet train in.csv -o model --method mean");
  for (const char* flags :
       {"-o ./in.csv", "--report in.csv", "--model model -o model", "-o a --report ./a"}) {
    shell.fails(fmt::format("fillnet impute in.csv {}", flags), 1, "another name");
  }
  shell.fails("fillnet impute - -o in.csv < in.csv", 1, "another name");
  shell.fails("fillnet train in.csv -o in.csv", 1, "another name");
  CHECK(shell.read("in.csv") == sample_table(200));
}

TEST_CASE("a full disk leaves no partial output") {
  const Shell shell;
  shell.fails("ulimit -f 2; fillnet impute in.csv --method mean --quiet", 1,
              "cannot write in.filled.csv");
  shell.fails("fillnet impute in.csv --method mean -o - > /dev/full", 1, "No space");
}

TEST_CASE("a killed run resumes to the model of an unbroken one") {
  const Shell shell;
  const std::string train = "fillnet train in.csv --steps 1500 --hidden 16,16 --device cpu -o ";
  shell.succeeds(train + "unbroken");
  const Result killed = shell.run(
      train +
      "model --checkpoint-every 0 & "
      "until [ -e model.checkpoint ] || ! kill -0 $!; do sleep 0.01; done; kill $!; wait $!");
  CHECK(killed.status == 128 + SIGTERM);
  CHECK(shell.entries() == 3);  // the input, the unbroken model and the checkpoint

  shell.fails(train + "model --resume --seed 2", 1, "other data or flags");
  CHECK(contains(shell.succeeds(train + "model --resume").err, "resuming"));
  CHECK((shell.read("model") == shell.read("unbroken")));
  CHECK_FALSE(std::filesystem::exists(shell / "model.checkpoint"));
}

TEST_CASE("output to /dev/stdout is added to what the shell appends it to") {
  const Shell shell;
  shell.write("log", "earlier\n");
  shell.succeeds("fillnet impute in.csv --method mean -o /dev/stdout >> log");
  CHECK(shell.read("log").starts_with("earlier\nx,y"));
}

TEST_CASE("a single small image is filled without training") {
  const Shell shell;
  write_npy({{std::vector<int>(4), ImageShape{1, 4}}, {10, kHole, 30, 250}}, shell / "one.npy");
  CHECK_FALSE(contains(shell.succeeds("fillnet impute one.npy --no-round").err, "training on"));
  CHECK(read_dataset(shell / "one.filled.npy", {}).frame.data[0][1] == 20);
}

}  // namespace
}  // namespace fillnet::test
