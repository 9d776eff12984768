#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

#include "base/node.h"
#include "base/words.h"
#include "catalog/parts.h"

namespace weft::catalog {

// The entries of one kind, in the order of their files.
template <typename Part>
struct Section {
  std::string_view noun;
  std::vector<Part> parts{};

  // Letter case does not matter.
  [[nodiscard]] const Part* find(std::string_view name) const {
    const auto part = std::ranges::find(parts, lower_case(name),
                                        [](const Part& one) { return lower_case(one.name); });
    return part == parts.end() ? nullptr : &*part;
  }

  // Throws InputError, at the node, if there is no such entry.
  [[nodiscard]] const Part& named(const Node& name) const {
    if (const Part* part = find(name.text)) return *part;
    std::vector<std::string> names;
    names.reserve(parts.size());
    for (const Part& part : parts) names.push_back(part.name);
    throw InputError(name.at, "unknown " + std::string(noun) + " " + in_quotes(name.text),
                     suggest(name.text, names));
  }
};

struct Catalog {
  Section<Server> servers{"server"};
  Section<Switch> switches{"switch"};
  Section<Nic> nics{"NIC"};
  Section<Technology> technologies{"technology"};
  Node document{};  // Every entry as written, overlays and `like` applied.

  // As `technologies.named`, with a better hint for one who names a protocol.
  [[nodiscard]] const Technology& technology(const Node& name) const;
};

// The built-in entries, then each of the user's files on top. An entry with a known name changes
// only the keys that it gives.
Catalog load(const std::vector<Node>& user_files = {});

// Keeps only the kind of entry, or the entry, that `wanted` names.
Catalog narrow(Catalog catalog, const std::string& wanted);

}  // namespace weft::catalog
