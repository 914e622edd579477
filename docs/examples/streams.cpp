// Two streams that share an array, as the manual shows them.
#include <iostream>
#include <vector>

#include "gromacs/gpu_utils/transfer.h"

using namespace gmx::prim;

int main()
{
    std::vector<double> result(1000);
    //! [streams]
    const Stream compute(Device::best());
    const Stream output(compute.device());
    std::cout << "Running on " << compute.device().describe() << '\n';

    DeviceArray<float> array(compute, 1000);
    array.fill(compute, 1);
    array.setStream(output); // Now output waits for the fill, and will free the array.
    download(output, array.view(), viewOf(result));
    //! [streams]
    return result.back() == 1 ? 0 : 1;
}
