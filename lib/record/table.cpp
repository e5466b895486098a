#include "record/table.hpp"

#include <algorithm>

#include "base/number.hpp"
#include "base/strings.hpp"

namespace rkit {

std::vector<std::string> align(const Table& table, std::size_t left) {
  std::vector<std::size_t> widths;
  for (const auto& row : table) {
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], display_width(row[i]));
  }
  std::vector<std::string> lines;
  for (const auto& row : table) {
    std::string& line = lines.emplace_back();
    for (std::size_t i = 0; i < row.size(); ++i) {
      const std::string padding(widths[i] - display_width(row[i]), ' ');
      if (i > 0) line += "  ";
      line += i < left ? row[i] + padding : padding + row[i];
    }
    line.erase(line.find_last_not_of(' ') + 1);
  }
  return lines;
}

Table with_points_in_line(Table table, std::size_t headings) {
  const auto tail = [](const std::string& cell) {
    return parse_number(cell) ? cell.size() - std::min(cell.find_first_of(".e"), cell.size()) : 0;
  };
  std::vector<std::size_t> tails;
  for (std::size_t row = headings; row < table.size(); ++row) {
    tails.resize(std::max(tails.size(), table[row].size()));
    for (std::size_t i = headings; i < table[row].size(); ++i) tails[i] = std::max(tails[i], tail(table[row][i]));
  }
  for (std::size_t row = headings; row < table.size(); ++row) {
    for (std::size_t i = headings; i < table[row].size(); ++i) {
      table[row][i].append(tails[i] - tail(table[row][i]), ' ');
    }
  }
  return table;
}

}  // namespace rkit
