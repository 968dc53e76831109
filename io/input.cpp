#include "io/input.hpp"

#include <iconv.h>
#include <unistd.h>
#include <zlib.h>

#include <cerrno>
#include <cstring>
#include <filesystem>
#include <memory>
#include <vector>

#include "io/limits.hpp"
#include "io/text.hpp"

namespace fillnet {
namespace {

using namespace std::string_view_literals;

void check_length(size_t bytes) {
  if (bytes > kMaxInputBytes) fail("it is past the limit of {} GiB", kMaxInputBytes / kMiB / 1024);
}

void check_expansion(gzFile file, size_t bytes) {
  if (gzdirect(file) != 0 || bytes <= kAnyExpansionBytes) return;
  const z_off_t compressed = gzoffset(file);  // negative for a pipe
  if (compressed >= 0 && bytes / kMaxExpansion > static_cast<size_t>(compressed)) {
    fail(
        "it unpacks to over {} times its size, which is past the limit; if that is right, "
        "decompress it first",
        kMaxExpansion);
  }
}

}  // namespace

void for_each_block(const std::string& path, const std::function<void(std::string_view)>& take) {
  const std::unique_ptr<gzFile_s, int (*)(gzFile)> file(
      path == "-" ? gzdopen(dup(STDIN_FILENO), "rb") : gzopen(path.c_str(), "rb"), gzclose);
  if (!file) fail("cannot open it: {}", std::strerror(errno));

  size_t total = 0;
  std::vector<char> block(kMiB / 4);
  for (int size = 0; (size = gzread(file.get(), block.data(), block.size())) > 0;) {
    total += size;
    check_length(total);
    check_expansion(file.get(), total);
    take({block.data(), static_cast<size_t>(size)});
  }
  int status = Z_OK;
  gzerror(file.get(), &status);
  if (status == Z_ERRNO) fail("cannot read it: {}", std::strerror(errno));
  if (status != Z_OK) fail("its gzip data is cut short or damaged");
}

std::string read_file(const std::string& path) {
  std::string bytes;
  std::error_code no_size;
  if (const size_t size = std::filesystem::file_size(path, no_size); !no_size) {
    check_length(size);
    bytes.reserve(size);
  }
  for_each_block(path, [&](std::string_view block) { bytes += block; });
  return bytes;
}

std::string wide_encoding(std::string_view bytes) {
  if (bytes.starts_with("\xFF\xFE\0\0"sv)) return "UTF-32LE";
  if (bytes.starts_with("\0\0\xFE\xFF"sv)) return "UTF-32BE";
  if (bytes.starts_with("\xFF\xFE")) return "UTF-16LE";
  if (bytes.starts_with("\xFE\xFF")) return "UTF-16BE";
  return "";
}

std::string recode(std::string_view text, const std::string& from, const std::string& to,
                   size_t first_byte) {
  iconv_t converter = iconv_open(to.c_str(), from.c_str());
  if (reinterpret_cast<intptr_t>(converter) == -1) fail("this system cannot read {}", from);
  const std::unique_ptr<void, int (*)(iconv_t)> closer(converter, iconv_close);

  std::string recoded;
  std::vector<char> block(kMiB / 16);
  char* in = const_cast<char*>(text.data());  // iconv only reads it
  for (size_t left = text.size(); left > 0;) {
    char* out = block.data();
    size_t room = block.size();
    if (iconv(converter, &in, &left, &out, &room) == static_cast<size_t>(-1) && errno != E2BIG) {
      fail("the text is not valid {} at byte {}", from,
           with_commas(first_byte + text.size() - left));
    }
    recoded.append(block.data(), out);
  }
  return recoded;
}

}  // namespace fillnet
