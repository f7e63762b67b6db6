#pragma once

#include <rsmap/value.hpp>

#include "logs/message_fields.hpp"
#include "vision/cameras/calibration.hpp"

// Each of these reads on from the end of a message's header.
namespace rsmap::sensors {

/// The contents of an image file, from an Image.
Blob decode_raw_image(MessageFields& fields);
/// Likewise from a CompressedImage, which may be of the kind compressedDepth.
Blob decode_compressed_image(MessageFields& fields);
Calibration decode_camera_info(MessageFields& fields);

}  // namespace rsmap::sensors
