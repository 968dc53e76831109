// Runs the built program as a user would.
#pragma once

#include <sys/wait.h>

#include <cstdlib>

#include "tests/io/helpers.hpp"

namespace fillnet::test {

struct Result {
  int status;
  std::string out;
  std::string err;
};

// A folder that holds in.csv, in which `fillnet` is a command.
class Shell : public Scratch {
 public:
  Shell() { write("in.csv", sample_table(200)); }

  Result run(const std::string& command) const {
    const int status = std::system(
        fmt::format("cd '{}' && PATH='{}':$PATH && export OMP_NUM_THREADS=1 && ({}) >'{}' 2>'{}'",
                    *this / "", std::filesystem::path(FILLNET_PROGRAM).parent_path().string(),
                    command, logs_ / "out", logs_ / "err")
            .c_str());
    return {WEXITSTATUS(status), read_file(logs_ / "out"), read_file(logs_ / "err")};
  }

  Result succeeds(const std::string& command) const {
    Result result = run(command);
    REQUIRE_MESSAGE(result.status == 0, (command + "\n" + result.err));
    return result;
  }

  // And leaves the folder as it was.
  void fails(const std::string& command, int status, std::string_view mention) const {
    const auto before = entries();
    const Result result = run(command);
    INFO(command, "\n", result.err);
    CHECK(result.status == status);
    CHECK(contains(result.err, mention));
    CHECK(entries() == before);
  }

  void write(const std::string& name, const std::string& bytes) const {
    write_file(*this / name, bytes);
  }
  std::string read(const std::string& name) const { return read_file(*this / name); }

 private:
  Scratch logs_;
};

}  // namespace fillnet::test
