// Built with AddressSanitizer, whatever the library is built with. It must report the last line
// alone.
#include <cstdio>
#include <string>

#include "gromacs/gpu_utils/device_array.h"

int main(int /*argc*/, char** argv)
{
    using namespace gmx::prim;
    const std::string change = argv[1];
    const Stream stream(Device::cpu());
    DeviceArray<float> array(stream, 10);
    array.reserve(stream, 101);
    array.resizeForOverwrite(stream, 50);
    array.view()[49] = 1;
    array.resize(stream, 101);
    const View<float> stale = array.view();
    stale[100] = 1;

    if (change == "Overwrite")
    {
        array.resizeForOverwrite(stream, 99);
    }
    else
    {
        array.resize(stream, change == "Shrink" ? 99 : 1000);
    }
    array.view()[98] = 1;
    std::fputs("resized\n", stderr);
    return static_cast<int>(stale[100]);
}
