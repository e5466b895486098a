#include "bind/load_fields.hpp"

#include "bind/frames_field.hpp"
#include "bind/payload_field.hpp"
#include "verb/decoder.hpp"

namespace rkit {

PayloadInput::PayloadInput(Interface& io, const Robot& robot) : robot_(robot), payload_(io.reads(field::payload)) {}

void PayloadInput::prepare(const Interface& io) {
  if (!io.given("payload")) return;
  MassProperties payload;
  const Text json(io.input_at(payload_.slot)->option);
  if (const auto why = read_payload(JsonView(json.view()), payload)) fatal("--payload: {}", why->message);
  from_option_ = to_parent(robot_.require_one_frame("a payload").X_BF, payload.about_origin());
}

std::optional<Inertia<double>> PayloadInput::read(Record& record) const {
  if (from_option_ && !record.has_own(payload_.slot)) return from_option_;
  MassProperties payload;
  if (auto why = read_payload(record.json(payload_), payload)) record.fail(std::move(*why));
  if (robot_.frames().size() == 1 && !record.failed())
    return to_parent(robot_.frames()[0].X_BF, payload.about_origin());
  if (payload.mass != 0) record.fail({Code::bad_value, robot_.why_not_one_frame("a payload")});
  return std::nullopt;
}

WrenchInput::WrenchInput(Interface& io, const Robot& robot, Need need)
    : robot_(robot),
      wrench_(io.reads(field::wrench, need, need == Need::optional ? "" : "frames")),
      force_(io.reads(field::force)),
      frames_(io.reads(meaning(field::frames, "a wrench or force for each of several frames, by name"))),
      slots_(io.slots_of("wrench,force,frames")) {}

void WrenchInput::prepare(const Interface& io) {
  if (io.given("wrench") || io.given("force")) robot_.require_one_frame("a wrench");
  every_frame_ = robot_->frames;
  for (const Frame& frame : robot_.frames()) every_frame_[robot_->find_frame(frame.name)] = frame;
}

void WrenchInput::read_frames(Record& record, std::vector<Load>& loads) const {
  for (const auto& [name, entry] : frames_of(record, frames_)) {
    int given = 0;
    for (const auto& [key, value] : entry.is_object() ? entry : JsonView()) {
      const bool whole = key.says("wrench");
      if ((!whole && !key.says("force")) || value.is_null()) continue;
      std::array<double, 6> values{};
      auto why = read_numbers(value, whole ? "wrench" : "force", std::span(values).first(whole ? 6 : 3));
      if (++given > 1) why = Failure{Code::bad_value, R"("wrench" and "force" both give the load; keep one)"};
      if (why) return record.fail(why->code, "in frame {}, {}", name.string(), why->message);
      const int frame = find_frame(record, *robot_, name);
      if (frame < 0 || std::find(ignored_.begin(), ignored_.end(), frame) != ignored_.end()) continue;
      loads.push_back({&every_frame_[frame], Wrench::from(values.data())});
    }
  }
}

void WrenchInput::read(Record& record, std::vector<Load>& loads) const {
  loads.clear();
  read_frames(record, loads);
  if (!record.has(wrench_) && !record.has(force_)) return;
  if (record.has(wrench_) && record.has(force_))
    return record.fail(Code::bad_value, R"("wrench" and "force" both give the load; keep one)");
  if (robot_.frames().size() != 1) return record.fail({Code::bad_value, robot_.why_not_one_frame("a wrench")});
  const Wrench wrench =
      record.has(wrench_) ? Wrench::from(record.numbers(wrench_).data()) : Wrench{to_vec3(record.numbers(force_))};
  loads.push_back({robot_.frames().data(), wrench});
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
