#include "run/format.hpp"

#include "record/pretty.hpp"

namespace rkit {
namespace {

class JsonLines final : public Format {
 public:
  void write(std::string_view lines, OutputFile& output) override { output.write(lines); }
};

class PrettyText final : public Format {
 public:
  explicit PrettyText(const Schema& schema) : schema_(schema) {}

  void write(std::string_view lines, OutputFile& output) override {
    std::string text;
    for_each_line(lines, [&](JsonView record) {
      if (!std::exchange(first_, false)) text += '\n';
      text += pretty_record(record, schema_);
    });
    output.write(text);
  }

 private:
  const Schema& schema_;
  bool first_ = true;
};

}  // namespace

std::unique_ptr<Format> usual_format(const Schema& schema) {
  if (schema.options().is_pretty()) return std::make_unique<PrettyText>(schema);
  return std::make_unique<JsonLines>();
}

}  // namespace rkit
