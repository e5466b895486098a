#include "stream/loose_json.hpp"

#include <algorithm>
#include <array>
#include <string>
#include <utility>

#include "base/number.hpp"
#include "base/strings.hpp"
#include "stream/scanner.hpp"

namespace rkit {

bool append_strict_json(std::string_view text, Text& out, Infinities infinities) {
  using Replacement = std::pair<std::string_view, std::string_view>;
  const bool as_numbers = infinities == Infinities::numbers;
  const std::array<Replacement, 3> replacements{{{"NaN", as_numbers ? kNanAsNumber : "null"},
                                                 {"Infinity", as_numbers ? kInfinityAsNumber : "null"},
                                                 {"-Infinity", as_numbers ? kMinusInfinityAsNumber : "null"}}};
  bool replaced = false;
  bool in_string = false;
  while (!text.empty()) {
    const char c = text.front();
    std::size_t length = in_string && c == '\\' ? std::min<std::size_t>(2, text.size()) : 1;
    std::string_view piece = text.substr(0, length);
    in_string ^= c == '"';
    if (!in_string) {
      if (c == '\n') piece = " ";
      for (const auto& [word, replacement] : replacements) {
        if (c != word.front() || !text.starts_with(word)) continue;
        piece = replacement;
        length = word.size();
        replaced = true;
      }
    }
    out += piece;
    text.remove_prefix(length);
  }
  return replaced;
}

bool append_strict_list(std::string_view text, Text& out, Infinities infinities) {
  if (text.find_first_of("\"\n") == std::string_view::npos) text = trim(text.substr(0, text.find('#')));
  if (text.starts_with('[')) {
    Text line;
    append_strict_json(text, line, infinities);
    if (is_json(line.view())) {
      out += line.view();
      return true;
    }
    if (!text.ends_with(']')) return false;
    text = trim(text.substr(1, text.size() - 2));
  }
  // One comma makes commas the separator, so "0,1 0,2", with decimal commas, is not taken for four numbers.
  const bool commas = text.find(',') != std::string_view::npos;
  for (char separator = '['; !text.empty(); separator = ',') {
    const std::optional<double> value = take_number(text);
    if (!value || (!commas && !text.empty() && !is_space(text.front()))) return false;
    out += separator;
    out += number_text(*value);
    text = trim(text);
    if (commas && !text.empty()) {
      if (text.front() != ',') return false;
      text = trim(text.substr(1));
    }
  }
  out += ']';
  return true;
}

bool is_csv_header(std::string_view line) {
  line = line.substr(0, 4096);
  if (line.starts_with('[') || line.find_first_of("{}") != std::string_view::npos) return false;
  if (line.find("\":") != std::string_view::npos || line.find(": ") != std::string_view::npos) return false;
  const std::size_t mark = line.find_first_of(",;\t");
  const std::vector<std::string> cells = split(line, mark != std::string_view::npos ? line[mark] : ' ');
  const auto is_name = [](std::string_view cell) {
    return cell.empty() || (!is_digit(cell.front()) && cell.front() != '-' && lower_case(cell) != "nan" &&
                            std::any_of(cell.begin(), cell.end(), is_letter));
  };
  if (cells.size() < 2 || !std::all_of(cells.begin(), cells.end(), is_name)) return false;
  // Words with spaces between them are prose, unless they look like column names.
  return mark != std::string_view::npos || line.find_first_of("_0123456789") != std::string_view::npos;
}

}  // namespace rkit
