#include "files.hpp"

extern "C" const rkit::PictureModule rkit_picture_module{rkit::png_file, rkit::gif_file, rkit::glb_file};
