// What the verbs of rjac share: each finds the Jacobians in lanes, then answers from them a record at a time.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "fields/rows_option.hpp"
#include "fields/state.hpp"
#include "run/map.hpp"

namespace rkit {

/// Which rows count without --rows.
enum class DefaultRows : std::uint8_t { all, plane_if_planar };

struct JacobianOptions : ModelOptions {
  explicit JacobianOptions(DefaultRows by_default = DefaultRows::plane_if_planar);

  std::vector<int> rows_for(const Model& model) const;

  const DefaultRows default_rows;
  RowsOption rows;
  FlagOption local{*this, {"local", "use the frame's own axes, not the world's"}};
};

class JacobianVerb : public MapVerb {
 public:
  /// One thread's way to answer.
  class Answer {
   public:
    virtual ~Answer() = default;
    /// `J` holds the chosen rows of each frame's Jacobian, one frame below another.
    virtual void write(Record& record, std::span<const double> J) = 0;
  };

  JacobianVerb(const JacobianOptions& options, const LoadedModel& robot, Schema& schema);
  std::unique_ptr<Mapper> make_mapper() const final;

 protected:
  virtual std::unique_ptr<Answer> make_answer() const = 0;

  bool several() const { return robot_.frames().size() > 1; }
  std::span<const double> block(std::span<const double> J, int frame) const {
    const std::size_t size = rows_.size() * robot_->dofs();
    return J.subspan(frame * size, size);
  }

  const LoadedModel& robot_;
  PostureInput posture_;
  std::vector<int> rows_;

 private:
  template <class S>
  class Work;

  bool local_;
};

}  // namespace rkit
