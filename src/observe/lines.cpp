#include "observe/lines.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/quantity.h"

namespace weft::observe {

bool Lines::next() {
  const auto is_blank = [](char letter) { return letter == ' ' || letter == '\t'; };
  words_.clear();
  while (words_.empty() && !rest_.empty()) {
    line_ = rest_.substr(0, rest_.find('\n'));
    rest_.remove_prefix(std::min(rest_.size(), line_.size() + 1));
    ++number_;
    for (const auto* start = std::ranges::find_if_not(line_, is_blank);
         start != line_.end() && *start != '#';) {
      const auto* end = std::find_if(start, line_.end(), is_blank);
      words_.emplace_back(start, end);
      start = std::find_if_not(end, line_.end(), is_blank);
    }
  }
  return !words_.empty();
}

void Lines::expect(std::string_view what) {
  if (!next())
    throw InputError({file_->name, std::max(1, number_), 1},
                     fmt::format("the file ends before {}", what),
                     "check that it is whole, and that its counts are right");
}

std::string_view Lines::word(std::size_t index, std::string_view what) const {
  if (index >= words_.size())
    throw InputError(at(index), fmt::format("the line ends before {}", what), "add it");
  return words_[index];
}

std::int64_t Lines::integer(std::size_t index, std::string_view what, std::int64_t least,
                            std::int64_t most) const {
  return integer_in(word(index, what), what, least, most);
}

std::int64_t Lines::integer_in(std::string_view text, std::string_view what, std::int64_t least,
                               std::int64_t most) const {
  const std::optional<std::int64_t> value = parse_integer(text);
  if (!value || *value < least || *value > most)
    throw InputError(position_of(text.begin()),
                     fmt::format("{} cannot be {}", what, in_quotes(text)),
                     fmt::format("give a whole number from {} to {}", least, most));
  return *value;
}

Position Lines::at(std::size_t index) const {
  return position_of(index < words_.size() ? words_[index].begin() : line_.end());
}

Position Lines::position_of(const char* letter) const {
  return {file_->name, std::max(1, number_), static_cast<int>(letter - line_.begin()) + 1};
}

}  // namespace weft::observe
