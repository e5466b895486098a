#include "verbs.hpp"

int main(int argc, char** argv) {
  using namespace rkit;
  return run_tool({"rcollide",
                   "collisions and distances of a robot's links and obstacles",
                   {check_verb(), distance_verb(), pairs_verb()}},
                  argc, argv);
}
