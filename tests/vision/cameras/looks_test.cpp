#include <cstdlib>

#include "mapping/office_files.hpp"

using namespace rsmap::test;

TEST_CASE_FIXTURE(OfficeFiles, "a detection is evidence for its own label, and an unknown label for none") {
  const std::string simulate = std::filesystem::path(RSMAP_COMMAND).replace_filename("rsmap-simulate");
  REQUIRE(std::system((simulate + " camera --sample " + path("")).c_str()) == 0);
  const auto evidence_for_people = [&](const std::string& label) {
    write("boxes.csv", "label,score,x1,y1,x2,y2\n" + label + ",0.9,200,40,440,190\n");
    const Outcome outcome = rsmap({"map", "street.xyz", "-o", "map.db", "--name", "street", "--images", "street.png",
                                   "--calibration", "calib.txt", "--detections", "boxes.csv"});
    REQUIRE_MESSAGE(outcome.status == 0, outcome.err);
    return std::stod(rows("SELECT sum(log_ratio) FROM camera_evidence WHERE type = 'person'"));
  };
  const double unknown = evidence_for_people("teapot");
  CHECK(evidence_for_people("Pedestrian") > unknown + 1);
  CHECK(evidence_for_people("bicycle") == doctest::Approx(unknown));
}
