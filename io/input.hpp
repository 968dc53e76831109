// From a file to bytes, and from bytes to text.
#pragma once

#include <functional>
#include <string>
#include <string_view>

namespace fillnet {

// The whole file, decompressed if it is gzipped. The path "-" is standard input.
std::string read_file(const std::string& path);
void for_each_block(const std::string& path, const std::function<void(std::string_view)>& take);

// iconv's name for the encoding that a byte-order mark announces, if ASCII is not a part of it.
// Empty for everything else, which is read as bytes.
std::string wide_encoding(std::string_view bytes);

// An error counts the text's bytes from `first_byte`.
std::string recode(std::string_view text, const std::string& from, const std::string& to,
                   size_t first_byte = 0);

}  // namespace fillnet
