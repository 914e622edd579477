#include "gromacs/gpu_utils/cuda/memory_users.h"

#include <algorithm>

namespace gmx::prim::detail
{

void MemoryUsers::add(const std::shared_ptr<Timeline>& stream, Access access, bool mayMissWrites)
{
    const std::lock_guard lock(mutex_);
    auto self = std::find_if(users_.begin(), users_.end(),
                             [&](const User& user) { return user.timeline == stream; });
    if (self == users_.end())
    {
        const auto isGone = [](const User& user)
        {
            return user.role == Role::Past ? user.timeline->isClosed()
                                           : user.role == Role::Reader && user.timeline->hasEnded();
        };
        users_.erase(std::remove_if(users_.begin(), users_.end(), isGone), users_.end());
        self = users_.insert(users_.end(), { stream, Role::Past });
    }

    const bool writes = access != Access::Read;
    if (!writes && (self->role == Role::Writer || (self->role == Role::Reader && !mayMissWrites)))
    {
        return;
    }
    for (const User& user : users_)
    {
        if (user.role == Role::Writer || (writes && user.role == Role::Reader))
        {
            stream->waitFor(*user.timeline, access == Access::TakeOver && user.role == Role::Writer
                                                    ? OnCapture::Join
                                                    : OnCapture::StayOut);
        }
    }
    for (User& user : users_)
    {
        user.role = writes ? Role::Past : user.role;
    }
    self->role = writes ? Role::Writer : Role::Reader;
}

void MemoryUsers::handTo(const std::shared_ptr<Timeline>& stream)
{
    for (const User& user : users_)
    {
        stream->waitFor(*user.timeline, OnCapture::StayOut);
    }
    users_.reserve(4); // So that a later use on other streams allocates nothing.
    users_.assign(1, { stream, Role::Writer });
}

bool MemoryUsers::suit(const Timeline& stream) const
{
    return users_.empty() || users_.front().timeline.get() == &stream
           || std::all_of(users_.begin(), users_.end(),
                          [](const User& user) { return user.timeline->isClosed(); });
}

} // namespace gmx::prim::detail
