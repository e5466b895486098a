#include "posture_mapper.hpp"
#include "verbs.hpp"

namespace rkit {
namespace {

constexpr Field kDistance =
    Field::number("distance", "m", "the least over all pairs: 0 where two touch, and null if no pair is checked");
constexpr Field kNearest =
    Field::json("nearest", R"(that pair's names, and its points in the world: {"a","b","point_a","point_b"})");

struct DistanceOptions : PostureOptions {
  DistanceOptions() { may_write({kDistance, kNearest}); }
};

class Distance final : public MapVerb {
 public:
  Distance(const DistanceOptions& options, const LoadedModel& robot, Schema& schema)
      : source_(options, robot, schema), distance_(schema.writes(kDistance)), nearest_(schema.writes(kNearest)) {}

 private:
  class Gauge final : public PostureMapper {
   public:
    explicit Gauge(const Distance& verb) : PostureMapper(verb.source_, /*margin=*/0), verb_(verb) {}

   private:
    void answer(Record& record, Checker& checker, int lane) override {
      const std::optional<Nearest> nearest = checker.nearest(lane);
      record.writer(verb_.distance_).number_or_null(nearest ? nearest->distance : kUnlimited);
      JsonWriter pair = record.writer(verb_.nearest_);
      if (!nearest) {
        pair.raw("null");
        return;
      }
      pair.open_object().key("a").string(nearest->a->name).key("b").string(nearest->b->name);
      pair.key("point_a").numbers(to_array(nearest->point_a)).key("point_b").numbers(to_array(nearest->point_b));
      pair.close_object();
    }

    const Distance& verb_;
  };

  std::unique_ptr<Mapper> make_mapper() const override { return std::make_unique<Gauge>(*this); }

  PostureSource source_;
  Out distance_, nearest_;
};

}  // namespace

VerbInfo distance_verb() {
  return {
      .name = "distance",
      .kind = Kind::stateless,
      .summary = "How near the robot is to itself or an obstacle, and where",
      .details =
          "The distance is right to a micrometre on the meshes, over the same pairs as in `check`. The depth of an "
          "overlap is not measured: there both points are one that the two shapes share.",
      .examples =
          {{"How near is a ball?",
            R"(rcollide distance -m ur5e --q home --obstacles '[{"name":"ball","sphere":0.05,"pos":[-0.13,0.49,0.43]}]' --only distance,nearest --precision 3)"}},
      .binder = binder<DistanceOptions, Distance>()};
}

}  // namespace rkit
