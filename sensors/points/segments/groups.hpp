#pragma once

#include <numeric>
#include <span>
#include <vector>

namespace rsmap::sensors {

/// The numbers from 0 on, sorted into groups.
struct IndexGroups {
  std::vector<int> members;
  /// Where each group begins in `members`, and where the last ends.
  std::vector<int> starts{0};
  std::vector<int> group_of;

  IndexGroups() = default;
  /// `groups` gives each member's group, from 0 to below `count`.
  IndexGroups(std::vector<int> groups, int count)
      : members(groups.size()), starts(count + 1), group_of(std::move(groups)) {
    for (const int group : group_of) ++starts[group + 1];
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    std::vector<int> next = starts;
    for (int member = 0; member < std::ssize(group_of); ++member) members[next[group_of[member]]++] = member;
  }

  [[nodiscard]] int size() const { return static_cast<int>(starts.size()) - 1; }
  [[nodiscard]] std::span<const int> operator[](int group) const {
    return {members.data() + starts[group], members.data() + starts[group + 1]};
  }
};

}  // namespace rsmap::sensors
