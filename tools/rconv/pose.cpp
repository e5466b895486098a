#include "fields/pose.hpp"

#include "base/log.hpp"
#include "fields/frames.hpp"
#include "run/map.hpp"
#include "verbs.hpp"

namespace rkit {
namespace {

struct PoseOptions : CommonOptions {
  ChoiceOption rotation{*this, {"rotation", "how to write the orientation"}, spelling_names(), field::quat.name};
  FlagOption invert{*this, {"invert", "give the inverse: where the world is, as seen from the frame"}};

  PoseOptions() : CommonOptions(Runner::map) {
    may_read(field::pose.rotations(), Need::main);
    may_read({field::pos, field::frames});
    may_write(field::pose.all());
    may_write(field::frames);
  }
  Labelling labelling() const override { return Labelling::catalogue; }
};

class PoseVerb final : public EachRecordVerb {
 public:
  PoseVerb(const PoseOptions& options, const LoadedModel& /*robot*/, Schema& schema)
      : spelling_(options.rotation.as<Spelling>()),
        invert_(options.invert),
        pose_in_(schema, field::pose),
        frames_in_(schema),
        pose_out_(schema, field::pose, spelling_),
        frames_out_(schema.writes(field::frames)) {
    schema.reads(field::quat, {.stand_ins = {field::frames}});
    if (invert_ && !options.suffix.given()) stale_ = schema.slots_of({field::relative_to, field::twist});
  }

  void answer(Record& record) const override {
    pose_out_.write(record, converted(record, record, pose_in_));
    record.drop(stale_);
    const JsonView entries = frames_in_.entries(record);
    if (!entries) return;
    JsonWriter writer = record.writer(frames_out_);
    writer.open_object();
    for (const JsonEntry& entry : entries) {
      writer.raw_key(entry.key.text()).open_object();
      write_pose(writer, converted(record, scope_of(record, entry), PoseInput()), spelling_);
      keep_members(writer, entry.value,
                   [&](JsonView key) { return is_pose_key(key) || (invert_ && key.says(field::twist.name)); });
      writer.close_object();
    }
    writer.close_object();
  }

 private:
  PoseParts converted(Record& record, const Scope& scope, const PoseInput& input) const {
    PoseParts pose = input.read(scope);
    if (invert_ && pose.pos && !pose.R) scope.refuse("a position without an orientation has no inverse");
    if (!pose.R) return pose;
    if (spelling_ == Spelling::T && !pose.pos && lacks_position_.first_time()) {
      log::warn(record.placed("there is no \"pos\", so T is at the origin; rot holds an orientation alone"));
    }
    if (invert_) {
      const Pose inverted = inverse(pose.over({}));
      pose.R = inverted.R;
      if (pose.pos) pose.pos = inverted.p + Vec3{};  // Adding 0 turns -0 into 0.
    }
    const bool is_tilted = norm(pose.R->z - Vec3{0, 0, 1}) > 1e-6;
    if (spelling_ == Spelling::yaw && is_tilted && tilt_is_lost_.first_time()) {
      log::warn(record.placed("the orientation is tilted, and yaw holds only its turn about z; rpy holds all of it"));
    }
    return pose;
  }

  Spelling spelling_;
  bool invert_;
  PoseInput pose_in_;
  Frames<PoseInput> frames_in_;
  PoseOutput pose_out_;
  Out frames_out_;
  Slots stale_;
  log::Once tilt_is_lost_, lacks_position_;
};

}  // namespace

VerbInfo pose_verb() {
  return {.name = "pose",
          .kind = Kind::stateless,
          .summary = "spell an orientation another way, or invert a pose",
          .details =
              "It converts the pose at the top level, and that in each entry of frames. For base_rpy and its like, use "
              "--rename. --invert drops twist and relative_to, which no longer hold.",
          .examples = {{"Roll, pitch and yaw as a quaternion", "rconv pose --rpy 10deg,20deg,30deg"},
                       {"A robot controller's rotation vector, for a person",
                        "rconv pose --pos 0.4,0.1,0.3 --rotvec 2.2214,-2.2214,0 --rotation rpy --units deg,mm"},
                       {"Where is the base, as seen from the tool?", "rfk -m ur5e --q home | rconv pose --invert"}},
          .binder = binder<PoseOptions, PoseVerb>()};
}

}  // namespace rkit
