#include "warm/ball.hpp"

#include "warm/cannot_reuse.hpp"

namespace rsmap {

Reach::Reach(EditGraph& graph, size_t most) : graph_(graph), room_(most), inside_(graph.network.variable_count()) {
  for (const int seed : graph.seeds()) take(seed);
}

void Reach::take(int variable) {
  if (inside_[variable]) return;
  if (room_-- == 0) throw CannotReuse("the changes reach too far");
  inside_[variable] = true;
}

void Reach::grow(std::vector<int> from, int steps) {
  const KeptNetwork& network = graph_.network;
  for (int step = 0; step < steps; ++step) {
    std::vector<int> next;
    for (const int variable : from) {
      for (const int clique : graph_.cliques_of(variable)) {
        for (const int neighbour : network.variables(clique)) {
          if (inside_[neighbour] || !network.is_free(neighbour)) continue;
          take(neighbour);
          next.push_back(neighbour);
        }
      }
    }
    from = std::move(next);
  }
}

bool Reach::crosses(int clique) {
  const KeptNetwork& network = graph_.network;
  const std::span<const int> variables = network.variables(clique);
  const auto is_outside = [&](int variable) { return !inside_[variable] && network.is_free(variable); };
  if (std::none_of(variables.begin(), variables.end(), is_outside)) return false;
  network.free_variables(clique, free_);
  return true;
}

Ball Reach::flood(int seed, std::vector<bool>& visited) {
  Ball ball{{seed}};
  visited[seed] = true;
  for (size_t next = 0; next < ball.variables.size(); ++next) {
    for (const int clique : graph_.cliques_of(ball.variables[next])) {
      if (crosses(clique) && !graph_.messages(free_)) {
        for (const int variable : free_) take(variable);
      }
      for (const int variable : graph_.network.variables(clique)) {
        if (!inside_[variable] || visited[variable]) continue;
        visited[variable] = true;
        ball.variables.push_back(variable);
      }
    }
  }
  std::sort(ball.variables.begin(), ball.variables.end());
  return ball;
}

void Reach::fill_rim(Ball& ball) {
  for (const int variable : ball.variables) {
    std::set<const FactorMessages*> heard;
    for (const int clique : graph_.cliques_of(variable)) {
      if (!crosses(clique)) continue;
      const FactorMessages* messages = graph_.messages(free_);
      if (!heard.insert(messages).second) continue;
      const std::vector<double>& message = (*messages)[std::find(free_.begin(), free_.end(), variable) - free_.begin()];
      std::vector<double>& field = ball.rim[variable];
      field.resize(message.size());
      for (size_t label = 0; label < field.size(); ++label) field[label] += message[label];
    }
  }
}

std::vector<Ball> Reach::balls() {
  std::vector<Ball> balls;
  // A ball that swallows a variable may come to touch one that was flooded before it.
  for (size_t room = room_ + 1; room != room_;) {
    room = room_;
    balls.clear();
    std::vector<bool> visited(inside_.size());
    for (const int seed : graph_.seeds()) {
      if (!visited[seed]) balls.push_back(flood(seed, visited));
    }
  }
  for (Ball& ball : balls) fill_rim(ball);
  return balls;
}

}  // namespace rsmap
