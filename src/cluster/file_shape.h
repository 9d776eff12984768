#pragma once

#include <array>
#include <string_view>

#include "base/shape.h"

namespace weft::cluster {

// Top-level keys of the format that this version accepts and does not act on.
inline constexpr std::array<std::string_view, 5> unused_keys{"site", "networks", "phases", "prices",
                                                             "tenants"};

Shape file_shape();

}  // namespace weft::cluster
