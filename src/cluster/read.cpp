#include "cluster/read.h"

#include <fmt/core.h>

#include "base/yaml.h"
#include "cluster/file_shape.h"
#include "cluster/sections.h"

namespace weft::cluster {
namespace {

catalog::Catalog load_catalog(const Node& root, const std::filesystem::path& folder) {
  std::vector<Node> files;
  if (const Node* names = root.find("catalog")) {
    for (const Node* name : names->each()) {
      const std::filesystem::path path = folder / name->text;
      if (std::error_code error; !std::filesystem::is_regular_file(path, error))
        throw InputError(name->at, fmt::format("there is no file {}", in_quotes(name->text)),
                         "give its path from the cluster file's folder");
      files.push_back(read_yaml(path));
    }
  }
  return catalog::load(files);
}

// A candidate's name becomes a folder's, beside plan.json, on file systems that ignore case too.
void check_folder_name(const Node& entry, const std::vector<Candidate>& earlier) {
  const std::string name = lower_case(entry.key);
  const bool taken = std::ranges::any_of(
      earlier, [&](const Candidate& other) { return lower_case(other.name) == name; });
  if (taken || name == "plan.json" || name == "report.html")
    throw InputError(entry.key_at,
                     fmt::format("'{}' would share its name with other output", entry.key),
                     "rename the candidate");
}

std::string read_chosen(const Node& chosen, const std::vector<Candidate>& candidates) {
  std::vector<std::string> names;
  for (const Candidate& candidate : candidates) {
    if (candidate.name == chosen.text) return chosen.text;
    names.push_back(candidate.name);
  }
  throw InputError(chosen.at, "unknown fabric " + in_quotes(chosen.text),
                   suggest(chosen.text, names));
}

}  // namespace

Cluster read(const Node& root, const std::filesystem::path& path) {
  require_format_version(root, format_version);
  validate(root, file_shape());
  const catalog::Catalog catalog = load_catalog(root, path.parent_path());

  Cluster cluster{root.get<std::string>("name").value_or(path.stem().string())};
  cluster.groups = read_groups(root["servers"], catalog);
  for (const Node& entry : root["fabrics"].children) {
    check_folder_name(entry, cluster.candidates);
    cluster.candidates.push_back(read_candidate(entry, cluster.groups, catalog));
  }
  if (const Node* chosen = root.find("chosen"))
    cluster.chosen = read_chosen(*chosen, cluster.candidates);
  if (const Node* workloads = root.find("workloads"))
    for (const Node& entry : workloads->children)
      cluster.workloads.push_back(read_workload(entry, cluster.groups));
  cluster.findings = doubts_about(root, cluster);
  return cluster;
}

Cluster read_file(const std::filesystem::path& path, const std::vector<std::string>& assignments) {
  Node root = read_yaml(path);
  for (const std::string& assignment : assignments) apply_assignment(root, assignment);
  return read(root, path);
}

std::string starter_file() {
  const std::vector<TextFile> files{
#include "starter.inc"
  };
  return files.front().text;
}

}  // namespace weft::cluster
