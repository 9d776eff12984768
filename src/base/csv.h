#pragma once

#include <string>
#include <vector>

namespace weft {

// Appends one row, quoted as RFC 4180 asks. A cell that a spreadsheet would run as a formula gets
// an apostrophe first.
void append_csv_row(std::string& table, const std::vector<std::string>& cells);

}  // namespace weft
