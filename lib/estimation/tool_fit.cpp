#include "estimation/tool_fit.hpp"

#include <algorithm>
#include <vector>

#include "math/svd.hpp"

namespace rkit {

// The best point is the mean of the tips, which leaves (R − mean R)·tool = mean p − p for each pose.
std::optional<ToolFit> fit_tool(std::span<const Pose> X_WF) {
  const auto count = static_cast<double>(X_WF.size());
  Mat3 mean_R;
  Vec3 mean_p;
  for (const Pose& X : X_WF) {
    mean_R = mean_R + (1 / count) * X.R;
    mean_p += (1 / count) * X.p;
  }
  std::vector<double> A, b;
  for (const Pose& X : X_WF) {
    for (int i = 0; i < 3; ++i) {
      for (int j = 0; j < 3; ++j) A.push_back(X.R(i, j) - mean_R(i, j));
      b.push_back(mean_p[i] - X.p[i]);
    }
  }
  if (!Svd::accepts(A) || !Svd::accepts(b)) return std::nullopt;
  Svd svd;
  svd.compute(A, static_cast<int>(b.size()));
  std::array<double, 3> tool{};
  svd.solve(b, /*damping=*/0, /*cutoff=*/1e-12, tool);

  ToolFit fit;
  fit.tool = to_vec3(tool);
  fit.point = mean_R * fit.tool + mean_p;
  double squares = 0;
  for (int k = 0; k < std::ssize(X_WF); ++k) {
    const double distance = norm(X_WF[k] * fit.tool - fit.point);
    squares += distance * distance;
    if (distance <= fit.farthest_distance) continue;
    fit.farthest = k;
    fit.farthest_distance = distance;
  }
  constexpr int kUnknowns = 6;
  const double least_sigma = svd.sigma()[2];
  fit.rms = std::sqrt(squares / count);
  fit.weak_axis = to_vec3(svd.right(2));
  fit.swing = least_sigma / std::sqrt(count);
  fit.tool_std = std::sqrt(squares / (3 * count - kUnknowns)) / least_sigma;
  return fit;
}

}  // namespace rkit
