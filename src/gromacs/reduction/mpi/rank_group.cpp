#include "gromacs/reduction/mpi/rank_group.h"

#include <atomic>
#include <stdexcept>
#include <vector>

#include "gromacs/reduction/mpi/rank_sum.h"
#include "gromacs/reduction/mpi/status.h"

namespace gmx::prim::detail
{
namespace
{

//! More could overflow a digit.
constexpr int c_mostRanks = 1 << 20;

struct Attribute
{
    std::shared_ptr<RankGroup> group = std::make_shared<RankGroup>();
    std::vector<std::shared_ptr<RankSum>> sums;
};

int deleteAttribute(MPI_Comm /*communicator*/, int /*key*/, void* attribute, void* /*extra*/)
{
    delete static_cast<Attribute*>(attribute);
    return MPI_SUCCESS;
}

int createKey()
{
    int key = MPI_KEYVAL_INVALID;
    checkMpi(MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, deleteAttribute, &key, nullptr));
    return key;
}

Attribute& attributeOf(MPI_Comm communicator)
{
    static const int s_key = createKey();
    void* found = nullptr;
    int isThere = 0;
    checkMpi(MPI_Comm_get_attr(communicator, s_key, static_cast<void*>(&found), &isThere));
    if (isThere != 0)
    {
        return *static_cast<Attribute*>(found);
    }
    auto made = std::make_unique<Attribute>();
    checkMpi(MPI_Comm_size(communicator, &made->group->ranks));
    if (made->group->ranks > c_mostRanks)
    {
        fail<std::length_error>("allReduce takes at most ", c_mostRanks, " ranks, but there are ",
                                made->group->ranks);
    }
    checkMpi(MPI_Comm_set_attr(communicator, s_key, made.get()));
    return *made.release();
}

} // namespace

const std::shared_ptr<RankSum>& spareSumOn(MPI_Comm communicator)
{
    requireCommunicator(communicator);
    Attribute& attribute = attributeOf(communicator);
    for (const std::shared_ptr<RankSum>& sum : attribute.sums)
    {
        if (sum.use_count() == 1)
        {
            std::atomic_thread_fence(std::memory_order_acquire);
            return sum;
        }
    }
    return attribute.sums.emplace_back(std::make_shared<RankSum>(communicator, attribute.group));
}

} // namespace gmx::prim::detail
