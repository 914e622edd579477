#include "gromacs/gpu_utils/index_map.h"

#include "gromacs/gpu_utils/detail/message.h"
#include "gromacs/gpu_utils/detail/trace_range.h"
#include "gromacs/gpu_utils/transfer/map_state.h"

namespace gmx::prim
{

IndexMap::IndexMap(const Stream& stream) :
    stream_(stream), state_(std::make_shared<detail::MapState>(stream))
{}

IndexMap::IndexMap(IndexMap&& other) noexcept = default;

IndexMap& IndexMap::operator=(IndexMap&& other) noexcept
{
    IndexMap taken(std::move(other));
    std::swap(stream_, taken.stream_);
    std::swap(state_, taken.state_);
    return *this;
}

IndexMap::~IndexMap()
{
    if (state_ != nullptr)
    {
        state_->end();
    }
}

void IndexMap::take(const Stream& stream, const detail::AnyArray& indices, Index bound,
                    bool borrows)
{
    const detail::TraceRange range("mdprim::IndexMap");
    if (state_ == nullptr)
    {
        state_ = std::make_shared<detail::MapState>(stream_);
    }
    state_->take(stream, indices, bound, borrows);
    stream_ = stream;
}

Index IndexMap::size() const
{
    return state_ != nullptr ? state_->size() : 0;
}

Index IndexMap::bound() const
{
    return state_ != nullptr ? state_->bound() : 0;
}

bool IndexMap::hasHoles() const
{
    return state_ != nullptr && state_->indicesFor(stream_, { true, false }).hasHoles;
}

std::optional<Index> IndexMap::duplicate() const
{
    return state_ != nullptr ? state_->duplicate(stream_) : std::nullopt;
}

const std::shared_ptr<detail::MapState>& IndexMap::state() const
{
    if (state_ == nullptr)
    {
        detail::fail("a transfer needs an index map with indices, but got one that was moved from");
    }
    return state_;
}

} // namespace gmx::prim
