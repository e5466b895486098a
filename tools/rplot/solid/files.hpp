// The three kinds of file, as PictureModule describes them.
#pragma once

#include "../stage.hpp"

namespace rkit {

std::string png_file(const Stage& stage, const Shooting& shooting);
std::string gif_file(const Stage& stage, const Shooting& shooting);
std::string glb_file(const Stage& stage);

}  // namespace rkit
