#pragma once

#include <cstddef>
#include <cstdint>

namespace weft {

// A position in one kind of vector. It reads as a number, but no number or other kind of index
// turns into it unasked.
template <typename Tag>
class Index {
 public:
  constexpr Index() = default;
  constexpr explicit Index(std::size_t value) : value_(static_cast<std::uint32_t>(value)) {}
  constexpr operator std::uint32_t() const { return value_; }

 private:
  std::uint32_t value_ = 0;
};

}  // namespace weft
