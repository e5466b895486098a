#include "verbs.hpp"

int main(int argc, char** argv) {
  using namespace rkit;
  return run_tool({"rtraj",
                   "timed motions through waypoints, their audit, and samples of a space",
                   {joint_verb(), line_verb(), path_verb(), retime_verb(), check_verb(), resample_verb(), random_verb(),
                    grid_verb()}},
                  argc, argv);
}
