#include "base/csv.h"

namespace weft {

void append_csv_row(std::string& table, const std::vector<std::string>& cells) {
  for (const std::string& cell : cells) {
    if (&cell != cells.data()) table += ',';
    const bool needs_quotes = cell.find_first_of(",\"\r\n") != std::string::npos;
    if (needs_quotes) table += '"';
    if (cell.find_first_of("=+-@\t\r") == 0) table += '\'';
    for (const char letter : cell) table.append(letter == '"' ? 2 : 1, letter);
    if (needs_quotes) table += '"';
  }
  table += '\n';
}

}  // namespace weft
