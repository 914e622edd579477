// Uses each compiled module once, so that it links only if the package is whole.
#include <iostream>
#include <vector>

#include "gromacs/gpu_utils/device_array.h"
#include "gromacs/gpu_utils/for_each.h"
#include "gromacs/gpu_utils/transfer.h"
#include "gromacs/linearalgebra/blas1.h"
#include "gromacs/reduction/sum.h"

int main()
{
    using namespace gmx::prim;
    const Stream stream(Device::best());
    const std::vector<double> host = { 1e16, 1, -1e16 };
    DeviceArray<double> values(stream, 3);
    upload(stream, viewOf(host), values.view());
#ifdef __CUDACC__
    const View<double> view = values.view();
    forEach(stream, 3, [=] MDPRIM_HOST_DEVICE(Index i) { view(i) *= 2; });
#else
    scal(stream, 2.0, values.view());
#endif
    const double total = sum(stream, values.view());
    std::cout << total << " on " << stream.device().describe() << '\n';
    return total == 2 ? 0 : 1;
}
