#include "programs/lj/ranks.h"

#include <cstring>

namespace gmx::prim::lj
{

Ranks::Ranks() = default;
Ranks::~Ranks() = default;

void Ranks::sum(Sums* /*sums*/) const {}

std::uint64_t Ranks::sum(std::uint64_t value) const
{
    return value;
}

std::vector<int> Ranks::receivedStarts(const std::vector<int>& sentStarts) const
{
    return sentStarts;
}

void Ranks::exchangeBytes(const void* sent, const std::vector<int>& sentStarts, void* received,
                          const std::vector<int>& /*starts*/, std::size_t itemBytes) const
{
    std::memcpy(received, sent, sentStarts.back() * itemBytes);
}

void Ranks::abort(int /*status*/) const {}

} // namespace gmx::prim::lj
