#pragma once

#include <cstdlib>
#include <memory>

namespace rsmap {

/// Memory aligned for vector instructions. Large blocks ask for huge pages, which spares most page faults.
void* allocate_aligned(size_t bytes);

/// A large array of plain values, left uninitialised so that the threads that fill it are the first to touch it.
template <class T>
class Buffer {
 public:
  Buffer() = default;
  explicit Buffer(size_t size) : data_(static_cast<T*>(allocate_aligned(size * sizeof(T)))), size_(size) {}

  [[nodiscard]] T* data() const { return data_.get(); }
  [[nodiscard]] T* begin() const { return data(); }
  [[nodiscard]] T* end() const { return data() + size_; }
  [[nodiscard]] size_t size() const { return size_; }
  T& operator[](size_t index) const { return data()[index]; }

 private:
  struct Free {
    void operator()(void* memory) const { std::free(memory); }
  };
  std::unique_ptr<T, Free> data_;
  size_t size_ = 0;
};

}  // namespace rsmap
