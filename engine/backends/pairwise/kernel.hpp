#pragma once

#include <cstdint>
#include <functional>

#include "backends/region.hpp"

// The inner loop of belief propagation over pairs, in float32 vectors. A message is scaled so that its first entry is
// 1, and every entry is positive, so zeros arise only from fields.
namespace rsmap::pairwise {

/// How a table is stored. Tables and messages are padded to the region's width, with copies of the first label.
enum class Form : std::uint32_t {
  /// A row for each label of the sender.
  by_sender,
  /// A row for each label of the receiver: the other direction's table, so that an unshared one is stored once.
  by_receiver,
  /// Two numbers: on the diagonal, then off it.
  attractive_potts,
  repulsive_potts,
};

/// One end of an edge. The incoming message has the slot's own number.
struct Slot {
  /// The slot at the other end, which takes the outgoing message.
  std::uint32_t target;
  /// The table's offset, a multiple of 4, plus its Form.
  std::uint32_t table;

  [[nodiscard]] Form form() const { return static_cast<Form>(table & 3U); }
  [[nodiscard]] std::uint32_t offset() const { return table & ~3U; }
};

/// The padded number of labels. With 2, a message is stored as its second entry alone.
constexpr int padded_width(int labels) {
  const int multiple = labels <= 2 ? 2 : labels <= 4 ? 4 : labels <= 32 ? 8 : 16;
  return (labels + multiple - 1) / multiple * multiple;
}

struct Sweep {
  int labels;
  Reduction reduction;
  float damping;
  /// Whether a node may need the messages of the one just before it, as on a forest.
  bool in_sequence;
  /// Of any one node.
  std::uint32_t most_slots;
  const std::uint32_t* first_slot;
  const Slot* slots;
  const float* tables;
  const float* fields;
  float* messages;
  /// For each node, whether the plain product of its messages could leave the range of a float.
  const std::uint8_t* needs_care;
  /// Gives such a node's belief, with a largest entry of 1.
  const std::function<void(int node, float* belief)>* careful_belief;
};

/// Sends every message of the nodes first, first + step, ... up to `end`. Returns the largest relative change.
float send_messages(const Sweep& sweep, int first, int end, int step);

/// Sets the padded `belief` to the node's field times its messages, and returns the sum. The node must need no care.
float multiply_messages(const Sweep& sweep, int node, float* belief);

/// The sum over an edge's table, weighted by the beliefs at both ends without that edge's messages. Those weights are
/// left, padded, in `cavities`, which has room for three messages.
float pair_total(const Sweep& sweep, std::uint32_t slot, std::span<const double> own, std::span<const double> other,
                 float* cavities);

/// Replaces each value, which must not be positive, by its exponential. Below e^-80 the result is 0.
void exponentiate_floats(float* values, size_t count);

}  // namespace rsmap::pairwise
