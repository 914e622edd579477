//! [program]
#include <iostream>
#include <vector>

#include "gromacs/gpu_utils/device_array.h"
#include "gromacs/gpu_utils/transfer.h"
#include "gromacs/linearalgebra/blas1.h"
#include "gromacs/math/vec3.h"
#include "gromacs/reduction/sum.h"

int main()
{
    using namespace gmx::prim;
    const Stream stream(Device::best()); // A GPU if there is one, otherwise the CPU.

    std::vector<Vec3<double>> host = { { 1e8, 2, 3 }, { 1, 4, 5 }, { -1e8, 6, 7 } };
    DeviceArray<float> velocities(stream, Layout::planes(3, 3)); // xxx yyy zzz

    upload(stream, host, velocities); // Narrows and transposes.
    scal(stream, 0.5F, velocities.view());
    const float totalX = sum(stream, velocities.view().component(0)); // A float loop gives 0.
    download(stream, velocities, host);

    std::cout << totalX << ' ' << host[1] << " on " << stream.device().describe() << '\n';
    return totalX == 0.5F && host[1] == Vec3<double>(0.5, 2, 2.5) ? 0 : 1;
}
//! [program]
