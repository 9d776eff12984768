#include <fmt/core.h>

#include "cluster/sections.h"

namespace weft::cluster {
namespace {

std::int64_t server_count(const Node& entry, const catalog::Server& server) {
  const Node& amount = exactly_one_of(entry, {"count", "racks", "gpus"});
  const int given = amount.as<int>();
  if (amount.key == "racks") {
    if (!server.trays_per_rack)
      throw InputError(amount.key_at, fmt::format("{} is not a rack-scale system", server.name),
                       "give 'count' or 'gpus'");
    return std::int64_t{given} * *server.trays_per_rack;
  }
  const int trays = server.trays_per_rack.value_or(1);
  const bool in_gpus = amount.key == "gpus";
  const int step = trays * (in_gpus ? server.gpus : 1);
  if (given % step != 0)
    throw InputError(
        amount.at,
        fmt::format("{} cannot be made from {} {} of {}", counted(given, in_gpus ? "GPU" : "tray"),
                    server.name, server.trays_per_rack ? "racks" : "servers", step),
        nearest_multiples(given, step));
  return in_gpus ? given / server.gpus : given;
}

// Another NIC goes into the same slot, which is taken to be no faster than the model's own NIC's.
catalog::Nic nic_of(const Node& entry, const catalog::Server& server,
                    const catalog::Catalog& catalog) {
  const catalog::Nic& own = catalog.nics.named(catalog.document["servers"][server.name]["nic"]);
  const Node* name = entry.find("nic");
  if (!name) return own;
  catalog::Nic nic = catalog.nics.named(*name);
  if (own.pcie) nic.pcie = std::min(*own.pcie, nic.pcie.value_or(*own.pcie));
  return nic;
}

}  // namespace

const Node& exactly_one_of(const Node& map, const std::vector<std::string>& keys) {
  std::vector<std::string> choices;
  choices.reserve(keys.size());
  for (const std::string& key : keys) choices.push_back(in_quotes(key));
  const std::string hint = "give one of " + listed(choices, "or");
  const Node* found = nullptr;
  for (const Node& child : map.children) {
    if (std::ranges::find(keys, child.key) == keys.end()) continue;
    if (found)
      throw InputError(child.key_at,
                       fmt::format("'{}' and '{}' are both given", found->key, child.key), hint);
    found = &child;
  }
  if (!found) throw InputError(map.at, "a key is missing", hint);
  return *found;
}

std::string nearest_multiples(int wanted, int step) {
  const int below = wanted / step * step;
  if (below == 0) return fmt::format("the nearest is {}", step);
  return fmt::format("the nearest are {} and {}", below, below + step);
}

std::vector<Group> read_groups(const Node& servers, const catalog::Catalog& catalog) {
  std::vector<Group> groups;
  std::int64_t gpus = 0;
  for (const Node* entry : servers.each()) {
    const catalog::Server& server = catalog.servers.named((*entry)["model"]);
    const Node* name = entry->find("name");
    Group group{name ? name->text : server.name, server, nic_of(*entry, server, catalog)};
    if (std::ranges::any_of(groups, [&](const Group& earlier) {
          return lower_case(earlier.name) == lower_case(group.name);
        }))
      throw InputError((name ? name : entry)->at,
                       fmt::format("two groups are called '{}'", group.name),
                       "give each its own 'name'");
    const std::int64_t count = server_count(*entry, server);
    gpus += count * server.gpus;
    if (gpus > most_gpus)
      throw InputError(entry->at, fmt::format("the cluster has {} GPUs", with_commas(gpus)),
                       fmt::format("weft handles at most {}", with_commas(most_gpus)));
    group.count = static_cast<int>(count);
    groups.push_back(std::move(group));
  }
  return groups;
}

std::size_t group_named(const Node& name, const std::vector<Group>& groups) {
  std::vector<std::string> names;
  for (const Group& group : groups) {
    if (group.name == name.text) return names.size();
    names.push_back(group.name);
  }
  throw InputError(name.at, "unknown group " + in_quotes(name.text), suggest(name.text, names));
}

}  // namespace weft::cluster
