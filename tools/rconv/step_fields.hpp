// What delta and absolute share: their options, and the names of a field's steps and start.
#pragma once

#include <optional>
#include <vector>

#include "fields/model_options.hpp"
#include "fields/signal.hpp"

namespace rkit {

struct StepOptions : ModelOptions {
  NamesOption fields{*this, {"fields", "the fields whose steps are meant (default: q)"}};
  FlagOption forward{*this, {"forward", "a step leads to the next record, and the last is zero"}};
  NamesOption from{*this, {"from", "a step starts at this field of its own record; one for each of --fields", "FIELD"}};

  StepOptions() : ModelOptions(Runner::scan, kUsesOnlyJoints, kOptionalModel) {}
  Labelling labelling() const override { return model.given() ? Labelling::catalogue : Labelling::none; }
};

/// A field and those that go with it: q, q0 and delta_q; or rpy, rpy0 and delta_rotvec. The entries of `frames` hold
/// their own starts and steps, so for that field all the names are one.
struct StepFields {
  Field place, start;
  Field step;                        ///< By subtraction.
  std::optional<Field> turn = {};    ///< The step of an orientation.
  std::optional<Field> yaw = {};     ///< A further turn of it, unless that is the step of another of the fields.
  std::optional<Field> shift = {};   ///< The step of the position in a T.
  std::optional<Field> origin = {};  ///< What --from names.
};

/// Those of each of --fields. Throws Fatal if the options do not agree.
std::vector<StepFields> step_fields(const StepOptions& options, const Schema& schema);

}  // namespace rkit
