// A program whose device array and pinned vector are destroyed after main(), and after the CUDA
// runtime, because they were constructed before it.
#include <optional>

#include "gromacs/gpu_utils/device_array.h"
#include "gromacs/gpu_utils/pinned_vector.h"
#include "gromacs/gpu_utils/transfer.h"

using namespace gmx::prim;

namespace
{
std::optional<DeviceArray<float>> g_array;
PinnedVector<double> g_values;
} // namespace

int main()
{
    const Stream stream(Device::best());
    g_array.emplace(stream, 100).fill(stream, 2);
    g_values.resize(100);
    download(stream, g_array->view(), viewOf(g_values));
    return g_values.back() == 2 ? 0 : 1;
}
