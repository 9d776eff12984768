#include <fmt/core.h>

#include "cluster/sections.h"

namespace weft::cluster {
namespace {

void refuse_unless(bool applies, const Node& entry, std::string_view key, std::string_view where) {
  if (!applies && entry.find(key))
    throw InputError(entry[key].key_at, fmt::format("'{}' applies only to {}", key, where),
                     "remove it");
}

void refuse_misplaced_keys(const Node& entry, const Node& kind) {
  const bool collective = kind.key == "collective";
  const bool traffic = kind.key == "traffic";
  const bool all_to_all = is_word(kind, "all-to-all");
  refuse_unless(collective || traffic, entry, "size", "a collective or traffic");
  refuse_unless(collective, entry, "algorithm", "a collective");
  refuse_unless(collective && all_to_all, entry, "pxn", "an all-to-all collective");
  refuse_unless(traffic && is_word(kind, "incast"), entry, "senders", "an incast");
  refuse_unless(traffic, entry, "same_rail", "traffic");
}

decltype(Workload::work) read_work(const Node& entry) {
  const Node& kind =
      exactly_one_of(entry, {"collective", "traffic", "training", "inference", "storage", "trace"});
  refuse_misplaced_keys(entry, kind);
  if (kind.key != "collective" && kind.key != "traffic") return Unmodelled{kind.key};
  const std::optional<Bytes> size = entry.get<Bytes>("size");
  if (!size)
    throw InputError(entry.key_at, "the key 'size' is missing", "add it, like size: 64 MiB");
  if (is_word(kind, "ping-pong")) return Unmodelled{"ping-pong traffic"};
  if (kind.key == "traffic")
    return Traffic{pattern_names.parse(kind), *size, entry.get<int>("senders"),
                   entry.get<bool>("same_rail").value_or(false)};
  if (const Node* algorithm = entry.find("algorithm"); algorithm && !is_word(*algorithm, "ring"))
    return Unmodelled{fmt::format("the {} algorithm", algorithm->text)};
  return Collective{operation_names.parse(kind), *size, entry.get<bool>("pxn").value_or(true)};
}

int gpus_in_each_server(const Node& entry, const catalog::Server& server) {
  const int each = entry.get<int>("gpus_per_server").value_or(server.gpus);
  if (each > server.gpus)
    throw InputError(entry["gpus_per_server"].at,
                     fmt::format("a {} has {}", server.name, counted(server.gpus, "GPU")),
                     fmt::format("give at most {}", server.gpus));
  return each;
}

// A workload takes whole servers from the first up, or fits in the first.
std::vector<int> place(const Node& entry, const std::vector<Group>& groups) {
  const Node* only = entry.find("group");
  const std::optional<int> wanted = entry.get<int>("gpus");
  std::vector<int> shares(groups.size());
  int placed = 0;
  for (std::size_t index = 0; index < groups.size() && placed != wanted; ++index) {
    if (only && group_named(*only, groups) != index) continue;
    const int each = gpus_in_each_server(entry, groups[index].server);
    shares[index] = std::min(wanted.value_or(most_gpus) - placed, each * groups[index].count);
    const int below = placed + shares[index] / each * each;
    placed += shares[index];
    if (placed != below && below > 0)
      throw InputError(
          entry["gpus"].at, fmt::format("{} GPUs do not fill whole servers of {}", placed, each),
          fmt::format("the nearest are {} and {}, or set 'gpus_per_server'", below, below + each));
  }
  if (placed < wanted.value_or(0))
    throw InputError(entry["gpus"].at,
                     fmt::format("the workload asks for {} GPUs, and can have {}", *wanted, placed),
                     fmt::format("give at most {}, or add servers", placed));
  if (placed < 2)
    throw InputError(entry.key_at, "the workload runs on one GPU, which has nobody to talk to",
                     "give it two or more");
  return shares;
}

}  // namespace

Workload read_workload(const Node& entry, const std::vector<Group>& groups) {
  return {entry.key, read_work(entry), place(entry, groups), entry.get<int>("gpus_per_server")};
}

}  // namespace weft::cluster
