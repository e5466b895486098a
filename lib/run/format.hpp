// The seam between the runners and what records become on their way out.
#pragma once

#include <memory>
#include <string_view>

#include "base/output_file.hpp"
#include "record/schema.hpp"
#include "stream/json_view.hpp"

namespace rkit {

class Format {
 public:
  virtual ~Format() = default;

  /// Takes the next records, as whole lines of JSON. The calls come in order, one at a time.
  virtual void write(std::string_view lines, OutputFile& output) = 0;
  /// After the last record.
  virtual void finish(OutputFile& /*output*/) {}
};

/// JSON lines, or text for a person if the options ask for that.
std::unique_ptr<Format> usual_format(const Schema& schema);

/// Calls `visit` with the JsonView of each line.
template <class Visit>
void for_each_line(std::string_view lines, Visit visit) {
  while (!lines.empty()) {
    const std::size_t end = lines.find('\n');
    visit(JsonView(lines.substr(0, end)));
    lines.remove_prefix(end + 1);
  }
}

}  // namespace rkit
