#pragma once

#include <cstdint>
#include <numeric>
#include <span>
#include <vector>

#include "support/mistake.hpp"

namespace rsmap {

/// Many short lists in one array.
template <class T>
class Lists {
 public:
  /// `emit(add)` must call add(list, item) for every item, in the same order each of the two times that it is run.
  template <class Emit>
  static Lists grouped(size_t count, const Emit& emit) {
    Lists lists;
    lists.begin_.assign(count + 2, 0);
    emit([&](size_t list, const T& /*item*/) { ++lists.begin_[list + 2]; });
    std::partial_sum(lists.begin_.begin(), lists.begin_.end(), lists.begin_.begin());
    lists.items_.resize(lists.begin_.back());
    emit([&](size_t list, const T& item) { lists.items_[lists.begin_[list + 1]++] = item; });
    lists.begin_.pop_back();
    return lists;
  }

  /// Adds to the list that the next close() ends.
  void push(const T& item) { items_.push_back(item); }
  void close() {
    if (items_.size() > UINT32_MAX) fail("the network is too large: one of its arrays has over 2^32 entries");
    begin_.push_back(static_cast<std::uint32_t>(items_.size()));
  }
  void add(std::span<const T> list) {
    for (const T& item : list) items_.push_back(item);
    close();
  }
  void truncate(size_t count) {
    begin_.resize(count + 1);
    items_.resize(begin_.back());
  }
  void reserve(size_t count, size_t items) {
    begin_.reserve(count + 1);
    items_.reserve(items);
  }

  [[nodiscard]] size_t size() const { return begin_.size() - 1; }
  /// Where a list starts among all the items; size() is allowed.
  [[nodiscard]] std::uint32_t offset(size_t list) const { return begin_[list]; }
  [[nodiscard]] const std::vector<T>& items() const { return items_; }
  [[nodiscard]] size_t bytes() const { return items_.size() * sizeof(T) + begin_.size() * sizeof(std::uint32_t); }
  std::span<const T> operator[](size_t list) const {
    return {items_.data() + begin_[list], items_.data() + begin_[list + 1]};
  }
  std::span<T> operator[](size_t list) { return {items_.data() + begin_[list], items_.data() + begin_[list + 1]}; }

 private:
  std::vector<std::uint32_t> begin_{0};
  std::vector<T> items_;
};

}  // namespace rsmap
