#pragma once

#include <doctest/doctest.h>

#include <opencv2/imgcodecs.hpp>

#include "sensors/office.hpp"
#include "support/workspace.hpp"

namespace rsmap::test {

/// A folder that holds office.yaml and office.png.
struct OfficeFiles : Workspace {
  OfficeFiles() {
    cv::imwrite(path("office.png"), office_plan());
    write("office.yaml", "image: office.png\nresolution: 0.05\norigin: [0, 0, 0]\n");
  }

  /// Maps the office into map.db.
  Outcome map(std::vector<std::string> options = {}) {
    options.insert(options.begin(), {"map", "office.yaml", "-o", "map.db"});
    return rsmap(options);
  }

  /// The rows of a query on map.db, as CSV without its header.
  std::string rows(const std::string& query) {
    const Outcome outcome = rsmap({"sql", "map.db", "--format", "csv", "-c", query});
    REQUIRE_MESSAGE(outcome.status == 0, outcome.err);
    return outcome.out.substr(outcome.out.find('\n') + 1);
  }
};

}  // namespace rsmap::test
