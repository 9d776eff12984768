#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "base/error.h"
#include "base/words.h"

namespace weft::study {

// The items that `--fabric` or `--workload` names, in the file's order; all if it names none.
template <typename Item>
std::vector<const Item*> select(const std::vector<Item>& items,
                                const std::vector<std::string>& wanted, const std::string& noun) {
  std::vector<std::string> names;
  std::vector<const Item*> selected;
  for (const Item& item : items) {
    names.push_back(item.name);
    if (wanted.empty() || std::ranges::find(wanted, item.name) != wanted.end())
      selected.push_back(&item);
  }
  for (const std::string& name : wanted)
    if (std::ranges::find(names, name) == names.end())
      throw InputError({"--" + noun}, "the file has no " + noun + " " + in_quotes(name),
                       suggest(name, names));
  return selected;
}

}  // namespace weft::study
