#pragma once

#include <source_location>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>

namespace weft {

// A place in the user's input. Lines and columns count from 1; 0 means the whole source.
struct Position {
  std::string source;
  int line = 0;
  int column = 0;

  Position() = default;
  Position(std::string name, int at_line = 0, int at_column = 0)
      : source(std::move(name)), line(at_line), column(at_column) {}
};

std::string to_string(const Position& position);

// Input that cannot be read. `what()` is the whole line to show: place, cause and hint.
class InputError : public std::runtime_error {
 public:
  InputError(Position at, std::string cause, std::string hint);

  [[nodiscard]] const Position& at() const { return at_; }
  [[nodiscard]] const std::string& cause() const { return cause_; }
  [[nodiscard]] const std::string& hint() const { return hint_; }

 private:
  Position at_;
  std::string cause_;
  std::string hint_;
};

// The user's text in quotes for a message: shortened, and with control characters made harmless.
std::string in_quotes(std::string_view text);

inline constexpr int bug_exit_code = 4;

[[noreturn]] void report_bug(std::string_view what,
                             std::source_location where = std::source_location::current());

// Ends the program if an invariant is broken, in release builds too.
inline void ensure(bool holds, std::string_view invariant,
                   std::source_location where = std::source_location::current()) {
  if (!holds) [[unlikely]]
    report_bug(invariant, where);
}

}  // namespace weft
