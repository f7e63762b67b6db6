#include <fmt/core.h>

#include "mapping/office_files.hpp"

using namespace rsmap::test;

// tests/sensors/bags/make_cameras.py describes the bags.
TEST_CASE_FIXTURE(OfficeFiles, "a bag's images, raw or compressed, are posed by tf") {
  for (const std::string name : {"raw.bag", "compressed.mcap"}) {
    CAPTURE(name);
    const auto import = [&](const std::string& options) {
      const std::string bag = RSMAP_SOURCE_DIR "/tests/vision/cameras/files/" + name;
      return rsmap({"sql", "map.db", "-c", fmt::format("IMPORT '{}' INTO a WITH (replace = 1, {})", bag, options)});
    };
    Outcome outcome = import("image_topic = 'camera/image'");
    REQUIRE_MESSAGE(outcome.status == 0, outcome.err);
    CHECK(rows("SELECT name, round(x, 3), round(y, 3), round(z, 3), round(yaw, 3) FROM camera_frame") ==
          "1,2.125,2.0,0.3,2.125\n3,2.375,2.0,0.3,2.375\n5,2.625,2.0,0.3,2.625\n7,2.875,2.0,0.3,2.875\n");
    CHECK(rows("SELECT DISTINCT round(red), round(green), round(blue) FROM appearance") == "250.0,120.0,0.0\n");

    outcome = import("image_topic = '/camera/image', depth_topic = '/depth', image_interval = 0");
    REQUIRE_MESSAGE(outcome.status == 0, outcome.err);
    CHECK(rows("SELECT count(*) > 3000, max(min(abs(x), abs(y - 4))) < 0.01, min(red) FROM cloud_point") ==
          "1,1,250\n");
    CHECK(contains(import("image_topic = '/eye'").err, "its image topics are [/camera/image, /depth]"));
  }
}
