#include "base/error.h"

#include <fmt/core.h>

#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <utility>

namespace weft {

std::string to_string(const Position& position) {
  if (position.line == 0) return position.source;
  return fmt::format("{}:{}:{}", position.source, position.line, position.column);
}

InputError::InputError(Position at, std::string cause, std::string hint)
    : std::runtime_error(fmt::format("{}: error: {}; {}", to_string(at), cause, hint)),
      at_(std::move(at)),
      cause_(std::move(cause)),
      hint_(std::move(hint)) {}

std::string in_quotes(std::string_view text) {
  constexpr std::size_t longest = 60;
  std::string shown = "'";
  for (const char letter : text) {
    const auto byte = static_cast<unsigned char>(letter);
    const bool continues_character = (byte & 0xC0U) == 0x80U;
    if (shown.size() > longest && !continues_character) return shown + "...'";
    shown += byte < 0x20 || byte == 0x7F ? '?' : letter;
  }
  return shown + "'";
}

void report_bug(std::string_view what, std::source_location where) {
  fmt::print(stderr, "weft: bug at {}:{}: {}\nPlease report it, with the input.\n",
             std::filesystem::path(where.file_name()).filename().string(), where.line(), what);
  std::_Exit(bug_exit_code);
}

}  // namespace weft
