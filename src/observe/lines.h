#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.h"
#include "base/text_file.h"

namespace weft::observe {

// Walks a file line by line as words between blanks, passing over empty lines and `#` comments.
class Lines {
 public:
  explicit Lines(const TextFile& file) : file_(&file), rest_(file.text) {}

  // False at the end of the file.
  bool next();

  // As `next`, but the file may not end before `what`.
  void expect(std::string_view what);

  [[nodiscard]] std::size_t size() const { return words_.size(); }

  // `what` names the word for the error if the line is too short or the word is wrong.
  [[nodiscard]] std::string_view word(std::size_t index, std::string_view what = "a value") const;
  [[nodiscard]] std::int64_t integer(std::size_t index, std::string_view what, std::int64_t least,
                                     std::int64_t most) const;

  // For part of a word.
  [[nodiscard]] std::int64_t integer_in(std::string_view text, std::string_view what,
                                        std::int64_t least, std::int64_t most) const;

  // Of a word, or of the line's end if it has fewer.
  [[nodiscard]] Position at(std::size_t index = 0) const;

 private:
  [[nodiscard]] Position position_of(const char* letter) const;

  const TextFile* file_;
  std::string_view rest_;
  std::string_view line_;
  int number_ = 0;
  std::vector<std::string_view> words_;
};

}  // namespace weft::observe
