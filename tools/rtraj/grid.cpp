#include "bind/fields.hpp"
#include "bind/pose_fields.hpp"
#include "motion/sampling.hpp"
#include "verbs.hpp"

namespace rkit {
namespace {

class Grid final : public Verb {
 public:
  explicit Grid(Interface& io)
      : placement_(io, {meaning(field::pos, "as an option, an offset added to every point"),
                        "as an option, the orientation of every point"}),
        pose_(io, {meaning(field::pos, "a point of the grid"), "the orientation, if an option gives one"}) {
    io.add(numbers_option("box", "x0,y0,z0,x1,y1,z1", "m", {4, 6},
                          "the low and high corners; x0,y0,x1,y1 lies in z = 0", box_));
    io.add(numbers_option("spacing", "D", "m", {1, 2, 3}, "the step between points, one number or one an axis",
                          spacing_, Range::positive));
  }

  void prepare(Interface& /*io*/) override {
    if (box_.empty() || spacing_.empty())
      fatal("a grid needs --box and --spacing, such as --box 0,0,0,1,1,1 --spacing 0.1");
    const std::size_t axes = box_.size() / 2;
    if (spacing_.size() == 1) spacing_ = std::vector(axes, spacing_[0]);
    if (spacing_.size() != axes) fatal("--spacing has {} values, but the box has {} axes", spacing_.size(), axes);
    for (std::size_t i = 0; i < axes; ++i) {
      const double low = box_[i], high = box_[axes + i];
      if (low > high) fatal("--box: {} is above {}; give the low corner first", low, high);
    }
    const auto grid = PointGrid::spanning(std::span(box_).first(axes), std::span(box_).last(axes), spacing_);
    if (!grid) fatal("the grid has over {:g} points; widen --spacing", PointGrid::kMostPoints);
    grid_ = *grid;
  }

  void run(Session& session) override {
    const Settings& settings = session.io.settings;
    if (!settings.files.empty()) fatal("unexpected argument \"{}\": this verb reads no records", settings.files[0]);
    const PoseParts placement = read_placement(session);
    const Vec3 offset = placement.over({}).p;
    Emitter out(session);
    for (long k = 0; k < grid_.size() && !out.stopped(); ++k) {
      const Vec3 point = grid_.point(k, offset);
      Record& record = out.fresh();
      if (placement.R) pose_.write(record, {*placement.R, point});
      if (!placement.R) pose_.write_position(record, point);
      out.write(record);
    }
    out.flush();
  }

 private:
  PoseParts read_placement(Session& session) const {
    const Record* given = session.defaults();
    if (given == nullptr) return {};
    Record options = *given;
    const PoseParts placement = placement_.read(options);
    if (options.failed()) fatal("in the options, {}", Emitter::failure_of(options).message);
    return placement;
  }

  PoseInput placement_;
  PoseOutput pose_;
  std::vector<double> box_, spacing_;
  PointGrid grid_;
};

}  // namespace

VerbInfo grid_verb() {
  return {"grid",
          Kind::source,
          "Evenly spaced points in a box, such as the targets of a reach map",
          "The points start at the low corner, with x changing fastest. The far faces are included if the spacing "
          "meets them.",
          {{"Nine points in a plane", "rtraj grid --box 0,0,1,1 --spacing 0.5"},
           {"Reach each point of a shelf with the tool pointing down",
            "rtraj grid --box 0.3,-0.1,0.2,0.5,0.1,0.2 --spacing 100mm --rpy 180deg,0,0 | rik -m ur5e --only pos,q "
            "--precision 3"}},
          make_verb<Grid>};
}

}  // namespace rkit
