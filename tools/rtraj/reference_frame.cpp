#include "reference_frame.hpp"

#include "base/strings.hpp"
#include "fields/frames.hpp"

namespace rkit {
namespace {

std::string name_of_reference(const std::string& json) { return json.empty() ? "the world" : excerpt(json); }

// The world is a frame of the base.
Frame frame_of_reference(Record& record, const Model& model, const Pose& base, const std::string& json) {
  if (json.empty()) return {.name = "", .body = 0, .X_BF = inverse(base)};
  if (!JsonView(json).is_string()) record.fail(Code::bad_value, "\"{}\" must be a string", field::relative_to.name);
  const int frame = record.failed() ? -1 : find_frame(record, model, JsonView(json));
  return frame < 0 ? Frame() : model.frames[frame];
}

}  // namespace

std::string reference_of(const Record& record, int slot) {
  const JsonView json = record.own_json(slot);
  return json && !json.is_null() ? std::string(json.text()) : "";
}

PoseParts change_reference(Record& record, const LoadedModel& robot, const Pose& base, PoseParts pose,
                           const std::string& from, const std::string& into) {
  if (from == into) return pose;
  if (!robot) {
    record.fail(Code::bad_value, "this waypoint is relative to {}, but the first to {}; add -m to bring them together",
                name_of_reference(from), name_of_reference(into));
    return pose;
  }
  const Frame source = frame_of_reference(record, *robot, base, from);
  const Frame target = frame_of_reference(record, *robot, base, into);
  if (source.body != target.body) {
    record.fail(Code::bad_value, "this waypoint is relative to {}, which the joints move against {}",
                name_of_reference(from), name_of_reference(into));
  }
  const Pose X_TS = inverse(target.X_BF) * source.X_BF;
  if (pose.pos) pose.pos = X_TS * *pose.pos;
  if (pose.R) pose.R = X_TS.R * *pose.R;
  return pose;
}

}  // namespace rkit
