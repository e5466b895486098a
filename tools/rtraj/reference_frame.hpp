// Waypoints that `relative_to` gives in different frames, brought into one.
#pragma once

#include <string>

#include "fields/loaded_model.hpp"
#include "fields/pose.hpp"

namespace rkit {

/// The JSON of a record's `relative_to`, which is in `slot`; empty for the world.
std::string reference_of(const Record& record, int slot);

/// Takes a pose from the frame `from` into the frame `into`, each as reference_of gives it. Fails the record if they
/// differ and there is no model, or if a joint moves one against the other.
PoseParts change_reference(Record& record, const LoadedModel& robot, const Pose& base, PoseParts pose,
                           const std::string& from, const std::string& into);

}  // namespace rkit
