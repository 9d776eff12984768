#pragma once

#include "base/node.h"
#include "base/shape.h"
#include "catalog/parts.h"

// The keys of each kind of catalogue entry. Each reader validates its entry first.
namespace weft::catalog {

Shape file_shape();

Switch read_switch(const Node& entry);
Nic read_nic(const Node& entry);
Server read_server(const Node& entry);
Technology read_technology(const Node& entry);

}  // namespace weft::catalog
