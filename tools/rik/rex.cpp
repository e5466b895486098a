#include "motion/rex.hpp"

#include "answers.hpp"
#include "base/strings.hpp"
#include "fields/frames.hpp"
#include "fields/pose.hpp"
#include "formats/load.hpp"
#include "record/value_parser.hpp"
#include "run/map.hpp"
#include "verbs.hpp"

namespace rkit {
namespace {

constexpr int kLegs = 4, kMotors = 3 * kLegs;
constexpr Field kFeetMatrix = Field::matrix(field::frames.name, field::pos.unit, "");

// The members of `ik`.
constexpr Field kClampedLegs = Field::json("clamped", "the legs that could not reach");
constexpr Field kTransformed = Field::matrix("transformed", "m", "the feet as the solver saw them");

struct RexOptions : ModelOptions {
  RexOptions() : ModelOptions(Runner::map, kUsesOnlyJoints, kOptionalModel) {
    may_read(field::base_rpy.described("the body's turn; zero if there is only frames"), Need::main);
    may_read({field::base_pos.described("the body's shift"),
              field::frames.described("the pos of FR, FL, RR and RL, or those as a 4×3 matrix (default: at rest)")});
    may_write(
        {field::q.described("the motors' angles, for the legs FL, FR, RL and RR"),
         kIk.described("clamped, the legs that could not reach; and transformed, the feet as the solver saw them")});
  }
};

// Any joints that follow the legs' motors stay at home.
std::vector<double> rest_of(const LoadedModel& robot) {
  if (!robot) return std::vector<double>(kMotors);
  const std::vector<std::string> legs = coordinate_names(load_description("rex")), names = robot->joint_names();
  if (names.size() < legs.size() || !std::equal(legs.begin(), legs.end(), names.begin())) {
    fatal("{} does not start with Rex's twelve motors; for other robots, use rik solve", robot->name);
  }
  return robot->home();
}

class Rex final : public MapVerb {
 public:
  Rex(const RexOptions& /*options*/, const LoadedModel& robot, Schema& schema)
      : rpy_(schema.reads(field::base_rpy, {.stand_ins = {field::frames}})),
        shift_(schema.reads(field::base_pos)),
        frames_(schema),
        q_(schema.writes(field::q)),
        ik_(schema.writes(kIk)),
        rest_(rest_of(robot)) {}

  std::unique_ptr<Mapper> make_mapper() const override { return std::make_unique<Work>(*this); }

 private:
  using Feet = std::array<Vec3, kLegs>;

  class Work final : public Mapper {
   public:
    explicit Work(const Rex& verb) : verb_(verb), q_(verb.rest_) {}

    void finish(Record& record, int /*lane*/) override {
      const auto vector = [&](In in) { return record.has(in) ? to_vec3(record.numbers(in)) : Vec3{}; };
      const JsonView frames = record.json(verb_.frames_.in());
      const Feet feet = frames.is_array() ? read_matrix(record, frames) : read_entries(record);
      if (record.failed()) return;
      std::array<rex::LegAnswer, kLegs> legs;
      for (int leg = 0; leg < kLegs; ++leg) {
        legs[leg] = rex::solve_leg(leg, feet[leg], vector(verb_.rpy_), vector(verb_.shift_));
        const int first_motor = 3 * (leg ^ 1);  // The feet go right, then left, but the motors left, then right.
        std::copy_n(to_array(legs[leg].angles).begin(), 3, q_.begin() + first_motor);
      }
      record.set(verb_.q_, q_);
      JsonWriter ik = record.writer(verb_.ik_);
      ik.open_object().key(kClampedLegs.name).open_array();
      for (int leg = 0; leg < kLegs; ++leg) {
        if (legs[leg].clamped) ik.string(rex::kFeet[leg]);
      }
      ik.close_array().key(kTransformed.name).open_array();
      for (const rex::LegAnswer& leg : legs) ik.numbers(to_array(leg.transformed));
      ik.close_array().close_object();
    }

   private:
    static Feet read_matrix(Record& record, JsonView matrix) {
      Buffer<double>& numbers = record.scratch();
      numbers.clear();
      NumberRange range;
      if (auto why = ValueParser(kFeetMatrix, record.schema().joints(), numbers).parse(matrix, range)) {
        record.fail(std::move(*why));
      } else if (range.count != 3 * kLegs) {
        record.fail(Code::bad_value, "\"frames\" has {}, but needs {}", count_of(range.count, "value"), 3 * kLegs);
      }
      Feet feet;
      if (record.failed()) return feet;
      for (int leg = 0; leg < kLegs; ++leg) feet[leg] = to_vec3(std::span(&numbers[range.first + 3 * leg], 3));
      return feet;
    }

    Feet read_entries(Record& record) const {
      Feet feet = rex::kRest;
      bool any = false;
      for (int leg = 0; leg < kLegs; ++leg) {
        const std::optional<PoseParts> foot = verb_.frames_.find(record, rex::kFeet[leg]);
        if (foot && foot->pos) feet[leg] = *foot->pos;
        any |= foot.has_value();
      }
      if (!any && verb_.frames_.entries(record).size() > 0) {
        record.fail(Code::bad_value, "\"frames\" names none of FR, FL, RR and RL");
      }
      return feet;
    }

    const Rex& verb_;
    std::vector<double> q_;
  };

  In rpy_, shift_;
  Frames<PoseInput> frames_;
  Out q_, ik_;
  std::vector<double> rest_;
};

}  // namespace

VerbInfo rex_verb() {
  return {.name = "rex",
          .kind = Kind::stateless,
          .summary = "Rex-Gym's leg solver, number for number",
          .details =
              "It keeps that solver's faults, which trained policies depend on: a shift of the body moves the feet "
              "twice as far, a foot out of reach is clamped, and limits are ignored. It needs no model; -m rex-arm "
              "appends the arm at rest.",
          .examples = {{"The motors for a body pitched by 10°", "rik rex --base-rpy 0,10deg,0 --only q --precision 4"}},
          .binder = binder<RexOptions, Rex>()};
}

}  // namespace rkit
