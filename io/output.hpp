// Outputs that appear whole or not at all: each is written under a temporary name and renamed.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

struct gzFile_s;

namespace fillnet {

// A hidden name beside `target`. Whatever is there is removed unless it has been committed.
class Draft {
 public:
  explicit Draft(const std::string& target);
  ~Draft();
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;

  const std::filesystem::path& path() const { return path_; }
  void commit();

  // For a process that is about to die of a signal. No draft is made or committed afterwards.
  static void discard_all();

 private:
  std::filesystem::path target_;
  std::filesystem::path path_;
};

// A name that ends in ".gz" is compressed. "-" is standard output; it, pipes and devices are
// written directly.
class OutputFile {
 public:
  explicit OutputFile(const std::string& path);
  ~OutputFile();
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;

  void write(std::string_view bytes);
  void commit();

 private:
  [[noreturn]] void refuse() const;

  std::string name_;
  Draft draft_;
  bool direct_;
  int descriptor_ = -1;
  gzFile_s* stream_ = nullptr;
};

void write_file(const std::string& path, std::string_view bytes);

// Whether the path is standard output, a pipe or a device.
bool is_stream(const std::string& path);

// Throws what writing would throw, before hours are spent on training.
void check_writable(const std::string& path);

// Whether writing to `output` would change `input`: it is the same file, or lies in that folder.
bool would_overwrite(const std::string& output, const std::string& input);

}  // namespace fillnet
