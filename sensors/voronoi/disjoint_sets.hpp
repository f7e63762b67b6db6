#pragma once

#include <numeric>
#include <vector>

namespace rsmap::sensors {

class DisjointSets {
 public:
  explicit DisjointSets(size_t size = 0) : parents_(size) { std::iota(parents_.begin(), parents_.end(), 0); }

  int add() { return parents_.emplace_back(static_cast<int>(parents_.size())); }

  int find(int member) {
    while (parents_[member] != member) member = parents_[member] = parents_[parents_[member]];
    return member;
  }

  /// Both must be roots.
  void absorb(int keeper, int absorbed) { parents_[absorbed] = keeper; }

 private:
  std::vector<int> parents_;
};

}  // namespace rsmap::sensors
