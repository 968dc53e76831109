// Bytes that can be read anywhere and by several threads, however many there are: a few in memory,
// and more in a file.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "io/limits.hpp"

namespace fillnet {

// Copies share their bytes.
class Bytes {
 public:
  Bytes(std::string held = {}, size_t most_held = kMostHeldBytes);

  // A large plain file is read where it lies. Anything else is copied, and decompressed if it is
  // gzipped. The path "-" is standard input.
  static Bytes open(const std::string& path, size_t most_held = kMostHeldBytes);

  size_t size() const;

  // Stops at the end. Throws if the file has changed since it was opened.
  std::string read(size_t first = 0, size_t count = std::string::npos) const;

  // The ranges, which must rise, end to end. Long gaps between them are not read.
  struct Range {
    size_t first, last;
  };
  std::string gather(std::span<const Range>) const;

  // Past `most_held`, all move to a file without a name in $TMPDIR.
  void append(std::string_view);

 private:
  struct Store;
  std::shared_ptr<Store> store_;
};

// From UTF-16 or UTF-32, as `wide_encoding` names them.
Bytes to_utf8(const Bytes&, const std::string& encoding);

}  // namespace fillnet
