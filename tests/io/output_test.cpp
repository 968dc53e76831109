// Files appear whole or not at all.

#include "tests/io/helpers.hpp"

namespace fillnet::test {
namespace {

namespace fs = std::filesystem;

TEST_CASE("an output that is not committed leaves the old file, and nothing else") {
  const Scratch scratch;
  write_file(scratch / "out", "old");
  OutputFile(scratch / "out").write("new");
  CHECK(read_file(scratch / "out") == "old");
  CHECK(scratch.entries() == 1);
}

TEST_CASE("a replaced file keeps its permissions, and a link stays a link") {
  const Scratch scratch;
  write_file(scratch / "out", "old");
  fs::permissions(scratch / "out", fs::perms::owner_read | fs::perms::owner_write);
  fs::create_symlink("out", scratch / "link");
  write_file(scratch / "link", "new");
  CHECK(read_file(scratch / "out") == "new");
  CHECK(fs::status(scratch / "out").permissions() ==
        (fs::perms::owner_read | fs::perms::owner_write));
}

TEST_CASE("gzip is written by name, read by content, and checked") {
  const Scratch scratch;
  write_file(scratch / "a.gz", sample_table());
  CHECK(fs::file_size(scratch / "a.gz") < sample_table().size());
  fs::rename(scratch / "a.gz", scratch / "a");
  CHECK(read_file(scratch / "a") == sample_table());
  fs::resize_file(scratch / "a", 100);
  check_refusal([&] { read_file(scratch / "a"); }, {"cut short"});
}

TEST_CASE("every other name of the input is the input") {
  const Scratch scratch;
  fs::create_directory(scratch / "folder");
  write_file(scratch / "in", "x");
  fs::create_symlink("in", scratch / "soft");
  fs::create_hard_link(scratch / "in", scratch / "hard");
  for (const char* name : {"in", "./in", "folder/../in", "soft", "hard"}) {
    CHECK(would_overwrite(scratch / name, scratch / "in"));
  }
  CHECK(would_overwrite(scratch / "folder/new", scratch / "folder"));
  CHECK_FALSE(would_overwrite(scratch / "in.filled", scratch / "in"));
}

TEST_CASE("default names") {
  CHECK(default_output("data/a.b.csv") == "data/a.b.filled.csv");
  CHECK(default_output("a.csv.gz") == "a.filled.csv.gz");
  CHECK(default_output("images-idx3-ubyte.gz") == "images-idx3-ubyte.filled.gz");
  CHECK(default_output("-") == "-");
  const Scratch scratch;
  fs::create_directory(scratch / "v1.0");
  CHECK(default_output(scratch / "v1.0/") == scratch / "v1.0.filled");
}

}  // namespace
}  // namespace fillnet::test
