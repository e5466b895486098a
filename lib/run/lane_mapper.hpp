#pragma once

#include <memory>

#include "math/lanes.hpp"
#include "run/map.hpp"

namespace rkit {

/// A Mapper whose `kernel()` runs on all its lanes at once.
template <class S, class Derived>
class LaneMapper : public Mapper {
 public:
  int lanes() const final { return kWidth<S>; }
  void compute() final {
    run_kernel<S>([this] { static_cast<Derived*>(this)->kernel(); });
  }
};

/// The widest form of a mapper that this processor can run.
template <template <class> class M, class Verb>
std::unique_ptr<Mapper> widest_mapper(const Verb& verb) {
  if (use_simd()) return std::make_unique<M<Lanes>>(verb);
  return std::make_unique<M<double>>(verb);
}

}  // namespace rkit
