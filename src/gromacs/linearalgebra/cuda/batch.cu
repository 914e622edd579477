#include <cstring>

#include "gromacs/gpu_utils/cuda/gpu_call.h"
#include "gromacs/linearalgebra/cuda/update_grid.h"
#include "gromacs/linearalgebra/detail/scalar_formulas.h"
#include "gromacs/linearalgebra/detail/updates.h"

namespace gmx::prim::detail
{
namespace
{

//! A launch costs more the more parameters it has, so small batches get a small table.
constexpr int c_fewArrays = 64;
//! Parameters may exceed 4 KiB from CUDA 12.1.
constexpr int c_manyArrays = CUDART_VERSION >= 12010 ? 512 : c_fewArrays;

//! An array with two axes at most.
struct Entry
{
    Line row;
    Index rows, pitch;
    union
    {
        const void* onDevice;
        char held[sizeof(ComplexPair<double>)];
    } factor;
};

//! Everything that a launch needs travels in its parameters, which a CUDA graph keeps.
template<int Capacity>
struct Table
{
    int count;
    ScalarType factorType;
    bool holdsFactors;
    unsigned firstBlocks[Capacity + 1];
    Entry entries[Capacity];
};

template<typename Number, int Capacity>
__global__ void __launch_bounds__(c_blockThreads)
        scaleBatchKernel(const __grid_constant__ Table<Capacity> table)
{
    int index = 0;
#pragma unroll
    for (int step = Capacity / 2; step > 0; step /= 2)
    {
        index += index + step < table.count && table.firstBlocks[index + step] <= blockIdx.x ? step
                                                                                             : 0;
    }
    const Entry& entry = table.entries[index];
    const unsigned first = table.firstBlocks[index];
    const Team team = { (blockIdx.x - first) * c_blockThreads + threadIdx.x,
                        (table.firstBlocks[index + 1] - first) * c_blockThreads };
    const bool hasLongRows = entry.rows == 1 || entry.row.count >= 4 * c_warpLanes;
    Walk walk = {};
    walk.runs = { { {}, { entry.row.increment, entry.row.increment }, entry.row.count },
                  hasLongRows ? entry.rows : 0,
                  { entry.pitch, entry.pitch } };
    walk.box.extents[0] = hasLongRows ? 0 : entry.rows;
    walk.box.extents[1] = entry.row.count;
    walk.box.extents[2] = 1;
    walk.box.operands[0] = { 0, { entry.pitch, entry.row.increment, 0 }, entry.pitch, 0, 0 };
    awaitEarlierWork();
    const auto alpha = coefficientAt<RealPart<Number>>(
            table.holdsFactors ? entry.factor.held : entry.factor.onDevice, table.factorType, 0);
    walkElements<c_packetsPerThread>(walk, team, static_cast<Number*>(entry.row.data),
                                     [&](Number& x, Index /*offset*/)
                                     { x = ScalarFormulas<Number>::times(alpha, x); });
}

//! Fills in where the numbers of \p x lie, or returns false if that takes more than two axes.
bool describe(const AnyArray& x, Entry& entry)
{
    if (const Line line = lineOf(x); line.count > 0)
    {
        entry = { line, 1, 0, {} };
        return true;
    }
    const BlasPlan plan = planOf(x);
    const WalkRuns& runs = plan.walk.runs;
    const WalkBox& box = plan.walk.box;
    if (box.size() == 0)
    {
        entry = { lineOf(plan, runs.run, 0), runs.count, runs.pitch[0], {} };
        return plan.components == 1;
    }
    const WalkBox::Operand& placed = box.operands[0];
    entry = { lineOf(plan, { { placed.first }, { placed.strides[2] }, box.extents[2] }, 0),
              box.extents[1],
              placed.strides[1],
              {} };
    return plan.components == 1 && box.extents[0] == 1 && x.layout->packWidth() == 1;
}

template<int Capacity>
void launchTables(const Stream& stream, const ViewBatch& batch, const FactorTable& alphas)
{
    const GpuCall call(stream);
    const auto kernel =
            visitType<BlasTypes>(batch[0].type, [](auto number)
                                 { return scaleBatchKernel<decltype(number), Capacity>; });
    Table<Capacity> table = { 0, alphas.type, !alphas.device.isGpu(), {}, {} };
    for (Index i = 0; i < batch.count; ++i)
    {
        const KeptArray x = batch[i];
        Entry& entry = table.entries[table.count];
        if (!describe(x, entry))
        {
            const FactorTable alpha = columnOf(alphas, i);
            updateOnGpu(stream, Update::Scale, planOf(x), nullptr, &alpha);
        }
        else if (entry.rows > 0)
        {
            const void* const factor = columnOf(alphas, i).data;
            entry.factor.onDevice = factor;
            if (table.holdsFactors)
            {
                std::memcpy(entry.factor.held, factor, sizeOf(alphas.type));
            }
            table.firstBlocks[table.count + 1] =
                    table.firstBlocks[table.count]
                    + blocksToUpdate(entry.rows * entry.row.count, x.type);
            ++table.count;
        }
        if (table.count == Capacity || (table.count > 0 && i == batch.count - 1))
        {
            call.launch(kernel, dim3(table.firstBlocks[table.count]), table);
            table.count = 0;
        }
    }
}

} // namespace

void scaleBatchOnGpu(const Stream& stream, const ViewBatch& batch, const FactorTable& alphas)
{
    (batch.count <= c_fewArrays ? launchTables<c_fewArrays>
                                : launchTables<c_manyArrays>)(stream, batch, alphas);
}

} // namespace gmx::prim::detail
