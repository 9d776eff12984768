#include "catalog/catalog.h"

#include <fmt/core.h>

#include "base/yaml.h"
#include "catalog/entries.h"

namespace weft::catalog {
namespace {

std::vector<TextFile> built_in_files() {
  return {
#include "catalog.inc"
  };
}

Node* find_entry(Node& section, std::string_view name) {
  const auto entry = std::ranges::find(section.children, lower_case(name),
                                       [](const Node& one) { return lower_case(one.key); });
  return entry == section.children.end() ? nullptr : &*entry;
}

// A value that is replaced is no longer the old entry's estimate; the others still are.
void change_entry(Node& entry, const Node& changes) {
  Node estimated{.kind = Node::Kind::list, .at = changes.at, .key = "estimated"};
  if (const Node* old = entry.find("estimated"))
    for (const Node& key : old->children)
      if (!changes.find(key.text)) estimated.children.push_back(key);
  std::erase_if(entry.children, [](const Node& child) { return child.key == "estimated"; });
  overlay(entry, changes);
  if (estimated.children.empty()) return;
  Node* own = find_entry(entry, "estimated");
  if (!own)
    entry.children.push_back(estimated);
  else if (own->kind == Node::Kind::list)
    own->children.insert(own->children.end(), estimated.children.begin(), estimated.children.end());
}

Node copy_of_like(Node& section, const Node& like) {
  if (const Node* model = find_entry(section, like.text)) return *model;
  std::vector<std::string> names;
  names.reserve(section.children.size());
  for (const Node& entry : section.children) names.push_back(entry.key);
  throw InputError(like.at, fmt::format("no earlier entry is called {}", in_quotes(like.text)),
                   suggest(like.text, names));
}

void add_entry(Node& section, const Node& given) {
  Node* old = find_entry(section, given.key);
  Node entry;
  if (const Node* like = given.find("like"))
    entry = copy_of_like(section, *like);
  else if (old)
    entry = *old;
  change_entry(entry, given);
  if (old) {
    entry.key = old->key;
    *old = std::move(entry);
  } else {
    section.children.push_back(std::move(entry));
  }
}

void add_file(Node& document, const Node& file) {
  require_format_version(file, 1);
  validate(file, file_shape());
  for (const Node& given : file.children) {
    if (given.key == "weft") continue;
    Node* section = find_entry(document, given.key);
    if (!section) {
      section = &document.children.emplace_back();
      section->kind = Node::Kind::map;
      section->key = given.key;
    }
    for (const Node& entry : given.children) add_entry(*section, entry);
  }
}

}  // namespace

const Technology& Catalog::technology(const Node& name) const {
  std::vector<std::string> of_protocol;
  for (const Technology& one : technologies.parts)
    if (is_word(name, protocol_names(one.protocol))) of_protocol.push_back(one.name);
  if (technologies.find(name.text) != nullptr || of_protocol.empty())
    return technologies.named(name);
  throw InputError(name.at, in_quotes(name.text) + " is a protocol, which several technologies use",
                   "use " + listed(of_protocol, "or"));
}

Catalog load(const std::vector<Node>& user_files) {
  Catalog catalog;
  Node& document = catalog.document;
  document.kind = Node::Kind::map;
  for (const TextFile& file : built_in_files()) add_file(document, parse_yaml(file));
  for (const Node& file : user_files) add_file(document, file);

  for (const Node& entry : document["nics"].children) catalog.nics.parts.push_back(read_nic(entry));
  for (const Node& entry : document["switches"].children)
    catalog.switches.parts.push_back(read_switch(entry));
  for (const Node& entry : document["servers"].children) {
    Server& server = catalog.servers.parts.emplace_back(read_server(entry));
    server.nic = catalog.nics.named(entry["nic"]).name;
  }
  for (const Node& entry : document["technologies"].children) {
    catalog.technologies.parts.push_back(read_technology(entry));
    for (const Node& name : entry["switches"].children)
      static_cast<void>(catalog.switches.named(name));
  }
  return catalog;
}

Catalog narrow(Catalog catalog, const std::string& wanted) {
  std::vector<std::string> names;
  bool found = false;
  const auto keep = [&]<typename Part>(Section<Part>& section, const std::string& kind) {
    names.push_back(kind);
    for (const Part& part : section.parts) names.push_back(part.name);
    if (lower_case(wanted) != kind)
      std::erase_if(section.parts,
                    [&](const Part& part) { return lower_case(part.name) != lower_case(wanted); });
    found = found || !section.parts.empty();
  };
  keep(catalog.servers, "servers");
  keep(catalog.switches, "switches");
  keep(catalog.nics, "nics");
  keep(catalog.technologies, "technologies");
  if (!found)
    throw InputError({"weft catalog"}, "nothing is called " + in_quotes(wanted),
                     suggest(wanted, names));
  return catalog;
}

}  // namespace weft::catalog
