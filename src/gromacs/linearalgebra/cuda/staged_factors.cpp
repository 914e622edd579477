#include "gromacs/linearalgebra/cuda/staged_factors.h"

#include <cstring>

#include "gromacs/gpu_utils/cuda/gpu_stream.h"
#include "gromacs/gpu_utils/detail/message.h"
#include "gromacs/gpu_utils/transfer.h"

namespace gmx::prim::detail
{
namespace
{

void packRows(const FactorTable& factors, char* packed)
{
    const Index bytes = sizeOf(factors.type);
    for (Index row = 0; row < factors.rows; ++row)
    {
        for (Index column = 0; column < factors.columns; ++column, packed += bytes)
        {
            const Index offset = row * factors.rowStride + column * factors.columnStride;
            std::memcpy(packed, static_cast<const char*>(factors.data) + offset * bytes, bytes);
        }
    }
}

EncodedView<char> wordsAt(const FactorTable& factors, const Layout& layout)
{
    constexpr int c_wordBytes = sizeof(float);
    return { AnyArray{ const_cast<void*>(factors.data), &layout, factors.device,
                       integerType(c_wordBytes, false), false, 1,
                       sizeOf(factors.type) / c_wordBytes } };
}

} // namespace

StagedFactors::StagedFactors(const Stream& stream, const FactorTable& factors) : table_(factors)
{
    if (factors.data == nullptr || factors.device.isGpu())
    {
        return;
    }
    table_.rowStride = factors.columns;
    table_.columnStride = factors.columns > 1 ? 1 : 0;
    const Index bytes = factors.rows * factors.columns * sizeOf(factors.type);
    if (bytes <= FactorTable::c_heldBytes)
    {
        packRows(factors, table_.held);
        table_.data = nullptr;
        return;
    }
    if (GpuStream::of(stream).isCapturing())
    {
        fail<std::logic_error>("a CUDA graph keeps up to ", FactorTable::c_heldBytes,
                               " bytes of factors from the host, but got ", bytes,
                               "; give a view of device memory");
    }
    table_.device = stream.device();
    uploaded_ = GpuStream::of(stream).allocate(Purpose::Temporary, bytes);
    table_.data = uploaded_.get();
    const Layout given = Layout::strided({ factors.rows, factors.columns },
                                         { factors.rowStride, factors.columnStride });
    const Layout dense = given.dense();
    upload(stream, wordsAt(factors, given), wordsAt(table_, dense));
}

} // namespace gmx::prim::detail
