// Any bytes give a refusal or valid records on rising lines, and the same ones however they arrive.
#include <cstdint>
#include <cstdlib>
#include <string>

#include "as_text.hpp"
#include "rconv/csv_reader.hpp"
#include "stream/scanner.hpp"

namespace {

std::string convert(std::string_view input, std::size_t piece, bool join) {
  using namespace rkit;
  const auto feed = [&](Text& into) {
    into += input.substr(0, piece);
    input.remove_prefix(std::min(piece, input.size()));
    return !input.empty();
  };
  csv::Options options;
  options.joints = {"a", input.size() % 2 == 0 ? "b" : "2"};
  options.join = join;
  options.is_own_list = [](std::string_view name) { return name == "q"; };
  std::string result;
  try {
    csv::Reader reader(feed, options, "fuzz.csv");
    long line = 0;
    for (csv::RowRecord row; reader.next(row); line = row.line) {
      const bool may_nest_too_deep = row.json.size() >= 400;
      if (row.line <= line || (!is_json(row.json.view()) && !may_nest_too_deep)) std::abort();
      result += fmt::format("{} {} {}\n", row.line, row.json.view(), row.original);
      if (row.message) result += fmt::format("{} joints\n", row.message->names.size());
      reader.row_has_arrived();  // Looking ahead must change nothing.
    }
  } catch (const Fatal& refusal) {
    result += refusal.what();
  }
  return result;
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string_view input = as_text(data, size);
  for (const bool join : {false, true}) {
    if (convert(input, size, join) != convert(input, 3, join)) std::abort();
  }
  return 0;
}
