#include "io/bytes.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <optional>
#include <utility>

#include "io/input.hpp"
#include "io/text.hpp"

namespace fillnet {
namespace {

using Version = std::pair<int64_t, off_t>;  // when a file was last written, and its size

Version version_of(int file) {
  struct stat status {};
  fstat(file, &status);
  return {status.st_mtim.tv_sec * 1'000'000'000 + status.st_mtim.tv_nsec, status.st_size};
}

std::string temporary_folder() {
  const char* chosen = std::getenv("TMPDIR");
  return chosen != nullptr && *chosen != '\0' ? chosen : "/tmp";
}

[[noreturn]] void refuse_spill() {
  const char* reason = std::strerror(errno);
  fail("it needs a temporary file, and {} cannot take it: {}. Set TMPDIR to a folder with room",
       printable(temporary_folder()), reason);
}

int open_nameless_file() {
  std::string path = temporary_folder() + "/fillnet-XXXXXX";
  const int file = mkstemp(path.data());
  if (file < 0) refuse_spill();
  unlink(path.c_str());
  return file;
}

void write_all(int file, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = write(file, bytes.data(), bytes.size());
    if (written < 0) refuse_spill();
    bytes.remove_prefix(written);
  }
}

}  // namespace

struct Bytes::Store {
  Store() = default;
  Store(const Store&) = delete;
  ~Store() {
    if (file >= 0) close(file);
  }

  std::string held;
  size_t most_held = 0;
  size_t size = 0;
  int file = -1;
  std::optional<Version> version;  // of a file that others can change
};

Bytes::Bytes(std::string held, size_t most_held) : store_(std::make_shared<Store>()) {
  store_->size = held.size();
  store_->held = std::move(held);
  store_->most_held = most_held;
}

Bytes Bytes::open(const std::string& path, size_t most_held) {
  std::error_code no_size;
  if (path != "-" && std::filesystem::file_size(path, no_size) > most_held && !no_size) {
    Bytes in_place;
    Store& store = *in_place.store_;
    store.file = ::open(path.c_str(), O_RDONLY);
    if (store.file < 0) fail("cannot open it: {}", std::strerror(errno));
    store.version = version_of(store.file);
    store.size = store.version->second;
    if (in_place.read(0, 2) != "\x1F\x8B") return in_place;  // gzip's mark
  }
  Bytes copy("", most_held);
  for_each_block(path, [&](std::string_view block) { copy.append(block); });
  return copy;
}

size_t Bytes::size() const { return store_->size; }

std::string Bytes::read(size_t first, size_t count) const {
  const Store& store = *store_;
  if (store.file < 0) return store.held.substr(first, count);

  std::string bytes(std::min(count, store.size - first), '\0');
  size_t done = 0;
  for (ssize_t got = 1; got > 0 && done < bytes.size(); done += got) {
    got = pread(store.file, &bytes[done], bytes.size() - done, static_cast<off_t>(first + done));
    if (got < 0) fail("cannot read it: {}", std::strerror(errno));
  }
  if (done < bytes.size() || (store.version && version_of(store.file) != store.version)) {
    fail("the input changed while it was being read");
  }
  return bytes;
}

std::string Bytes::gather(std::span<const Range> ranges) const {
  constexpr size_t kLongGap = 8192;  // which takes longer to copy than a system call does
  const auto are_apart = [](Range a, Range b) { return b.first - a.last > kLongGap; };
  std::string bytes;
  for (auto first = ranges.begin(); first != ranges.end();) {
    auto last = std::adjacent_find(first, ranges.end(), are_apart);
    if (last != ranges.end()) ++last;
    const size_t start = first->first;
    const std::string run = read(start, last[-1].last - start);
    for (; first != last; ++first)
      bytes.append(run, first->first - start, first->last - first->first);
  }
  return bytes;
}

void Bytes::append(std::string_view bytes) {
  Store& store = *store_;
  store.size += bytes.size();
  if (store.size <= store.most_held) {
    store.held += bytes;
    return;
  }
  if (store.file < 0) {
    store.file = open_nameless_file();
    write_all(store.file, std::string(std::move(store.held)));
  }
  write_all(store.file, bytes);
}

Bytes to_utf8(const Bytes& wide, const std::string& encoding) {
  Bytes text;
  for (size_t at = 0; at < wide.size();) {
    std::string block = wide.read(at, kMiB);
    // A block must not end on the first half of a surrogate pair.
    if (block.size() == kMiB && encoding.starts_with("UTF-16")) {
      const auto high_byte = static_cast<uint8_t>(block.end()[encoding.ends_with("LE") ? -1 : -2]);
      if ((high_byte & 0xFC) == 0xD8) block += wide.read(at + kMiB, 2);
    }
    text.append(recode(block, encoding, "UTF-8", at));
    at += block.size();
  }
  return text;
}

}  // namespace fillnet
