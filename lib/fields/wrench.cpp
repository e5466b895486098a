#include "fields/wrench.hpp"

#include <algorithm>

namespace rkit {

WrenchInput::WrenchInput(Schema& schema)
    : wrench_(schema.reads(field::wrench, {.stand_ins = {field::frames}, .rivals = {field::force}})),
      force_(schema.reads(field::force, {.rivals = {field::wrench}})) {}

std::optional<Wrench> WrenchInput::read(const Scope& scope) const {
  std::optional<Wrench> wrench;
  if (const auto whole = scope.numbers(wrench_); !whole.empty()) wrench = Wrench::from(whole.data());
  const std::span<const double> force = scope.numbers(force_);
  if (force.empty()) return wrench;
  if (wrench) scope.refuse(R"("wrench" and "force" both give the load; keep one)");
  return Wrench{to_vec3(force)};
}

std::vector<Field> LoadsInput::fields() {
  return {field::wrench, field::force,
          field::frames.described("a wrench or force for each of several frames, by name")};
}

LoadsInput::LoadsInput(Schema& schema, const LoadedModel& robot, std::vector<int> ignored)
    : robot_(robot),
      at_frame_(schema),
      in_frames_(schema),
      slots_(schema.slots_of(fields())),
      ignored_(std::move(ignored)),
      every_frame_(robot->frames) {
  const OptionTable& options = schema.options();
  if (options.gives(field::wrench) || options.gives(field::force)) robot.require_one_frame("a wrench");
  for (const Frame& frame : robot.frames()) every_frame_[robot->find_frame(frame.name)] = frame;
}

void LoadsInput::read(Record& record, std::vector<Load>& loads) const {
  loads.clear();
  in_frames_.for_each(record, [&](JsonView name, const std::optional<Wrench>& wrench) {
    const int frame = wrench ? find_frame(record, *robot_, name) : -1;
    if (frame < 0 || std::find(ignored_.begin(), ignored_.end(), frame) != ignored_.end()) return;
    loads.push_back({&every_frame_[frame], *wrench});
  });
  const std::optional<Wrench> wrench = at_frame_.read(record);
  if (!wrench) return;
  if (robot_.frames().size() != 1) return record.fail({Code::bad_value, robot_.why_not_one_frame("a wrench")});
  loads.push_back({robot_.frames().data(), *wrench});
}

std::span<const double> LoadTorques::operator()(Record& record) {
  std::fill(tau_.begin(), tau_.end(), 0);
  input_.read(record, loads_);
  if (loads_.empty()) return tau_;
  posture_.load(record, state_);
  kinematics_.place(state_);
  for (const Load& load : loads_) kinematics_.add_load(*load.frame, load.wrench, tau_.data());
  return tau_;
}

}  // namespace rkit
