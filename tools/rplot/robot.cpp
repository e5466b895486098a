#include <algorithm>

#include "base/strings.hpp"
#include "fields/frames.hpp"
#include "fields/state.hpp"
#include "math/polygon.hpp"
#include "plot_verb.hpp"
#include "stick_figure.hpp"
#include "thinning.hpp"
#include "verbs.hpp"

namespace rkit {
namespace {

constexpr std::size_t kMostPostures = 2048;
constexpr double kMostFrames = 200, kFrameTime = 0.04;
constexpr double kUntimedStep = 0.4;  // How long a record without t is shown.
constexpr int kGhosts = 5;

constexpr Field kSupport =
    Field::json("support", "a polygon from rdyn balance, which is drawn in place of theirs").in_unit("m");

struct RobotPlotOptions : ModelOptions {
  PlotOptions plot{*this};
  FlagOption ellipsoid{*this, {"ellipsoid", "draw the frame's velocities for joint speeds of length 1"}};
  FlagOption support{*this, {"support", "draw the support polygon, and the centre of mass with its plumb line"}};
  ChoiceOption view = view_option(*this, /*may_be_solid=*/true);

  RobotPlotOptions()
      : ModelOptions(Runner::reduce, kUsesFrames | kUsesBase | kUsesFeet | kUsesSoles | kUsesGravity, {},
                     Produces::picture) {
    may_read(PostureInput::fields(), Need::main);
    may_read({field::frames.described("with --support, those whose contact is true stand on the ground"), kSupport,
              field::com.described("with --support, the centre of mass (default: the model's)")});
  }
};

// The largest of 1, 2 and 5 times a power of ten that is not above `most`.
double round_factor(double most) {
  const double power = std::pow(10, std::floor(std::log10(most)));
  if (most >= 5 * power) return 5 * power;
  return most >= 2 * power ? 2 * power : power;
}

class RobotVerb final : public PlotVerb {
 public:
  RobotVerb(const RobotPlotOptions& options, const LoadedModel& robot, Schema& schema)
      : PlotVerb(options.plot, schema, *options.view),
        robot_(robot),
        posture_(schema),
        ellipsoid_(options.ellipsoid),
        support_(options.support) {
    if (ellipsoid_) robot.require_frames();
    if (support_) {
      frames_.emplace(schema);
      hull_ = schema.reads(kSupport);
      com_ = schema.reads(field::com);
    } else {
      options.refuse({field::frames, field::com}, "needs --support");
      options.gravity.warn_idle("without --support");
    }
    if (robot->feet.empty() || robot.frames_named()) trails_.assign(robot.frames().size(), Polyline(false));
  }

 private:
  struct Posture {
    State<double> state;
    std::string moment;
    double clock = 0;  // When an animation comes to it.
    std::vector<Vec3> support = {};
    std::optional<Vec3> com = {};
  };

  void add(Record& record) override {
    Posture posture{State<double>(*robot_), ""};
    posture_.load(record, posture.state);
    if (record.failed()) return;
    const StickFigure figure(robot_, posture.state);
    for (const Point& joint : figure.joints()) {
      if (!(std::hypot(joint.at[0], joint.at[1], joint.at[2]) < 1e100))
        return record.fail(Code::bad_value, "the robot is too far away to be drawn");
    }
    if (support_) find_support(record, figure, posture);
    if (record.failed()) return;
    for (std::size_t i = 0; i < trails_.size(); ++i) {
      if (record.has(t_)) trails_[i].add(figure.origin(robot_.frames()[i]), run_);
    }
    posture.moment = moment_of(record);
    if (seen_ > 0) posture.clock = postures_.back().clock + time_since_last(record);
    last_t_ = record.number(t_);
    keep(std::move(posture));
  }

  std::string moment_of(const Record& record) const {
    if (record.has(t_)) return fmt::format("t = {:.2f} s", record.number(t_));
    return count_ > 1 ? fmt::format("record {}", count_) : "";
  }

  double time_since_last(const Record& record) const {
    if (!record.has(t_)) return kUntimedStep;
    const double step = record.number(t_) - last_t_;
    return step > 0 ? step : kFrameTime;
  }

  // Every stride-th posture, and the last.
  void keep(Posture posture) {
    if (seen_ > 0 && (seen_ - 1) % stride_ != 0) postures_.pop_back();
    ++seen_;
    if (postures_.size() == kMostPostures) {
      for (std::size_t i = 1; i < kMostPostures / 2; ++i) postures_[i] = std::move(postures_[2 * i]);
      postures_.resize(kMostPostures / 2);
      stride_ *= 2;
    }
    postures_.push_back(std::move(posture));
  }

  void find_support(Record& record, const StickFigure& figure, Posture& posture) {
    std::vector<int> standing;
    bool told = false;
    frames_->for_each(record, [&](JsonView name, std::optional<bool> contact) {
      told |= contact.has_value();
      if (contact == true) standing.push_back(find_frame(record, *robot_, name));
    });
    if (record.failed()) return;
    std::vector<Vec3> corners = figure.soles(standing);
    Span heights;
    for (const Vec3& corner : corners) heights.take(corner.z);
    if (record.has(hull_) || (told && standing.empty())) corners.clear();
    for (const auto& [key, row] : record.json(hull_)) {
      if (const std::optional<Place> at = read_place(record, row, kSupport.name))
        corners.push_back({(*at)[0], (*at)[1], 0});
    }
    if (corners.empty() && !told && !record.has(hull_)) {
      return record.fail(Code::missing_field, "--support needs feet: name them with --feet, or give frames.*.contact");
    }
    convex_hull(corners, posture.support);
    for (Vec3& corner : posture.support) corner.z = heights.empty() ? 0 : heights.low;
    posture.com = record.has(com_) ? to_vec3(record.numbers(com_)) : figure.centre_of_mass();
  }

  void add_support(const Posture& posture, std::vector<Trace>& traces) const {
    Trace hull{"support", Style::line, 2, {}, 0, '='};
    for (const Vec3& corner : posture.support) hull.points.push_back({place_of(corner)});
    if (hull.points.size() > 2) hull.points.push_back(hull.points.front());
    traces.insert(traces.begin(), hull);
    if (!posture.com) return;
    const Place com = place_of(*posture.com);
    // The plumb line, which is left out if it would meet the ground far away or not at all.
    const Vec3& gravity = robot_->gravity;
    if (!hull.points.empty() && -gravity.z > 0.1 * norm(gravity)) {
      const double ground = hull.points[0].at[2], fall = (ground - com[2]) / gravity.z;
      const Place below{com[0] + fall * gravity.x, com[1] + fall * gravity.y, ground};
      traces.insert(traces.begin(), {"", Style::line, 1, {{com}, {below}}, 1, ':'});
      traces.push_back({"", Style::ring, 1, {{below}}, 0, 'x'});
    }
    traces.push_back({"centre of mass", Style::ring, 1, {{com}}, 0, 'G'});
  }

  Panel panel_of(const Posture& posture, const View& view) const {
    const StickFigure figure(robot_, posture.state);
    Panel panel = space_panel(view);
    if (ellipsoid_) {
      Trace& trace =
          panel.traces.emplace_back(Trace{fmt::format("velocity × {:g} s", scale_), Style::line, 3, {}, 0, '*'});
      for (const Frame& frame : robot_.frames()) figure.add_ellipsoid(frame, view, scale_, trace.points);
    }
    panel.traces.push_back({"", Style::limb, 0, figure.limbs(), 0, '#'});
    panel.traces.push_back({"", Style::ring, 10, figure.joints(), 0, 'O'});
    if (support_) add_support(posture, panel.traces);
    return panel;
  }

  const Posture& posture_at(double clock) const {
    const auto next = std::ranges::upper_bound(postures_, clock + 1e-6, {}, &Posture::clock);
    return *std::prev(next);
  }

  // A round factor that makes the largest ellipsoid reach a third of the robot's size at most.
  void choose_scale(const Box& box) {
    double speed = 0;
    for (const Posture& posture : postures_) {
      const StickFigure figure(robot_, posture.state);
      for (const Frame& frame : robot_.frames()) speed = std::max(speed, figure.top_speed(frame));
    }
    const double most = std::hypot(box[0].width(), box[1].width(), box[2].width()) / 3 / speed;
    if (std::isnormal(most)) scale_ = round_factor(most);
  }

  // The paths of the frames and, in a still picture, a few earlier postures.
  std::vector<Trace> background(bool animated) {
    std::vector<Trace> traces;
    const bool ghosts = !animated && canvas_.medium != Medium::text && postures_.size() > 1;
    if (ghosts) {
      for (int i = 0; i < kGhosts; ++i) {
        const Posture& posture = posture_at(postures_.back().clock * i / kGhosts);
        traces.push_back({i == 0 ? "earlier" : "", Style::faint, 0, StickFigure(robot_, posture.state).limbs()});
      }
    }
    for (std::size_t i = 0; i < trails_.size(); ++i) {
      std::vector<Point> points = trails_[i].finish();
      if (points.size() > 1)
        traces.push_back({robot_.frames()[i].name, Style::line, 4 + static_cast<int>(i), points, 0, '.'});
    }
    return traces;
  }

  Film draw() override {
    if (postures_.empty()) fatal("there is nothing to draw: every record failed");
    Box box;
    for (const Posture& posture : postures_) take(box, StickFigure(robot_, posture.state).limbs());
    if (ellipsoid_) choose_scale(box);
    const bool flat = robot_->planar && !view_named() && box[2].width() < 1e-9;
    const std::vector<View> views = flat ? std::vector<View>{{}} : views_of(box);

    const double duration = postures_.back().clock;
    const bool animated = canvas_.medium == Medium::gif && duration > 0;
    const double spacing = duration / static_cast<double>(std::max<std::size_t>(postures_.size() - 1, 1));
    Film film;
    film.delay = std::clamp(std::round(100 * spacing) / 100, kFrameTime, 1.0);
    const int steps = animated ? static_cast<int>(std::clamp(std::round(duration / film.delay), 1.0, kMostFrames)) : 0;
    const std::vector<Trace> behind = background(animated);
    box = {};
    for (int i = 0; i <= steps; ++i) {
      const Posture& posture = i == steps ? postures_.back() : posture_at(duration * i / steps);
      Figure& figure = film.frames.emplace_back();
      figure.title = posture.moment.empty() ? robot_->name : fmt::format("{}, {}", robot_->name, posture.moment);
      for (const View& view : views) {
        std::vector<Trace>& traces = figure.panels.emplace_back(panel_of(posture, view)).traces;
        traces.insert(traces.begin(), behind.begin(), behind.end());
        for (const Trace& trace : traces) take(box, trace.points);
      }
    }
    for (Figure& figure : film.frames) {
      for (Panel& panel : figure.panels) panel.box = box;  // The camera stands still.
    }
    return film;
  }

  const LoadedModel& robot_;
  PostureInput posture_;
  bool ellipsoid_, support_;
  std::optional<Frames<ContactInput>> frames_;
  In hull_, com_;
  std::vector<Posture> postures_;
  std::vector<Polyline> trails_;
  long seen_ = 0, stride_ = 1;
  double last_t_ = 0, scale_ = 1;
};

}  // namespace

VerbInfo robot_verb() {
  return {
      .name = "robot",
      .kind = Kind::batch,
      .summary = "A stick figure, with equal axes",
      .details =
          "A GIF plays the records over t, in real time up to 8 s and faster beyond. Anything else shows the last one, "
          "with the path of the frame. A robot that lies in a plane is drawn in it; a terminal shows any other from "
          "the side and from above. Without contacts in the records, --support takes the lowest feet.",
      .examples =
          {{"Which way can the hand move fastest?", "rplot robot -m planar:1,0.8 --q 30deg,60deg --ellipsoid"},
           {"A trot, animated",
            "rgait -m rex --vel 0.15,0 --duration 0.8 | rik -m rex | rplot robot -m rex --support -o trot.gif"}},
      .binder = binder<RobotPlotOptions, RobotVerb>()};
}

}  // namespace rkit
