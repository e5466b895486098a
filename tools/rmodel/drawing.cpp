#include "drawing.hpp"

#include <cmath>

#include "base/number.hpp"
#include "base/strings.hpp"
#include "record/table.hpp"

namespace rkit {
namespace {

constexpr std::size_t kDeepestIndent = 200;  // In bytes.

std::string limit_text(double limit) { return std::isfinite(limit) ? number_text(limit, 5) : "-"; }

}  // namespace

bool draws_table(const CommonOptions& options) {
  if (!options.is_pretty() || options.only.given()) return false;
  options.suffix.warn_idle("on the table of --pretty");
  return true;
}

std::string draw_joints(const Model& model, const DisplayUnits& units) {
  Table table{{"joint", "unit", "lower", "upper", "velocity", "effort"}};
  for (const auto& [name, pose] : model.poses) table[0].push_back(name);
  for (int j = 0; j < model.size(); ++j) {
    const Joint& joint = model.joints[j];
    const ShownUnit unit = units.shown(joint.slides ? "m" : "rad");
    std::vector<std::string> row{joint.name,
                                 unit.name,
                                 limit_text(unit.from_si(joint.lower)),
                                 limit_text(unit.from_si(joint.upper)),
                                 limit_text(unit.from_si(joint.velocity)),
                                 limit_text(joint.effort)};
    for (const auto& [name, pose] : model.poses) row.push_back(number_text(unit.from_si(pose[j]), 4));
    table.push_back(std::move(row));
  }
  return join(align(table, 2), "\n");
}

// A chain stays in one column, and only branches are indented, so a long arm does not run off the screen.
std::string draw_tree(const Model& model) {
  std::vector<std::vector<int>> children(model.frames.size());
  for (int f = 1; f < std::ssize(model.frames); ++f) children[model.frames[f].parent].push_back(f);
  struct Line {
    int frame;
    std::string lead, indent;
  };
  Table table{{"frame", "moved by"}};
  std::vector<Line> stack{{0, "", ""}};
  while (!stack.empty()) {
    const Line line = std::move(stack.back());
    stack.pop_back();
    table.push_back({line.lead + model.frames[line.frame].name, model.frames[line.frame].joint});
    const std::vector<int>& below = children[line.frame];
    const std::string indent = line.indent.size() < kDeepestIndent ? line.indent : "… ";
    for (auto child = below.rbegin(); child != below.rend(); ++child) {
      if (below.size() == 1) {
        stack.push_back({*child, indent, indent});
      } else if (child == below.rbegin()) {
        stack.push_back({*child, indent + "└─ ", indent + "   "});
      } else {
        stack.push_back({*child, indent + "├─ ", indent + "│  "});
      }
    }
  }
  return join(align(table, 2), "\n");
}

}  // namespace rkit
