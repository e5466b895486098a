#include "fields/frames.hpp"

namespace rkit {

int find_frame(Record& record, const Model& model, JsonView name) {
  int frame = model.find_frame(name.text().substr(1, name.text().size() - 2));
  if (frame < 0) frame = model.find_frame(name.string());
  if (frame < 0) record.fail({Code::bad_value, model.no_frame(name.string())});
  return frame;
}

JsonView entries_of(Record& record, In frames) {
  const JsonView json = record.json(frames);
  if (!json || json.is_object()) return json;
  record.fail(Code::bad_value, "\"{}\" must be an object, keyed by the frames' names", frames.field->name);
  return {};
}

FramesOutput::FramesOutput(Schema& schema, std::span<const Frame> frames)
    : FramesOutput(schema, std::vector<std::string>()) {
  for (const Frame& frame : frames) names_.push_back(frame.name);
}

}  // namespace rkit
