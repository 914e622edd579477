/*! \internal \file
 * \brief The fixture that runs a test on the CPU and on the GPU.
 */
#ifndef MDPRIM_TESTUTILS_DEVICE_TEST_H
#define MDPRIM_TESTUTILS_DEVICE_TEST_H

#include <cstdlib>
#include <optional>
#include <string>
#include <vector>

#include <gtest/gtest.h>

#include "gromacs/gpu_utils/device_array.h"
#include "gromacs/gpu_utils/stream.h"
#include "gromacs/gpu_utils/transfer.h"

namespace gmx::prim::test
{

enum class Backend
{
    Cpu,
    Gpu
};

inline std::string backendName(const testing::TestParamInfo<Backend>& info)
{
    return info.param == Backend::Cpu ? "Cpu" : "Gpu";
}

//! Returns whether compute-sanitizer runs this program. Its launches block, and are far slower.
inline bool isUnderGpuSanitizer()
{
    return std::getenv("NV_SANITIZER_INJECTION_PORT_BASE") != nullptr;
}

//! Returns a size or a number of repeats: \p small under compute-sanitizer, and otherwise \p usual.
inline Index sizeForTest(Index usual, Index small)
{
    return isUnderGpuSanitizer() ? small : usual;
}

//! Returns all \p cases or, under compute-sanitizer, one in \p step from number \p first on.
template<typename T>
std::vector<T> sampleForTest(const std::vector<T>& cases, std::size_t step, std::size_t first = 0)
{
    std::vector<T> sample;
    for (std::size_t i = 0; i < cases.size(); ++i)
    {
        if (!isUnderGpuSanitizer() || i % step == first % step)
        {
            sample.push_back(cases[i]);
        }
    }
    return sample;
}

/*! \brief Gives a test a stream on its device.
 *
 * With no GPU the Gpu instance skips, or fails if the environment sets MDPRIM_REQUIRE_GPU.
 */
class DeviceTest : public testing::TestWithParam<Backend>
{
public:
    const Stream& stream() const { return stream_; }
    Device device() const { return stream_.device(); }

    //! Returns a 1-D device array with \p values.
    template<typename T>
    DeviceArray<T> toDevice(const std::vector<T>& values) const
    {
        return prim::toDevice(stream(), values);
    }

    //! Returns the storage of \p array as it lies in memory, with its padding.
    template<typename T>
    std::vector<T> toHost(const DeviceArray<T>& array) const
    {
        std::vector<T> values(array.layout().storageSize());
        download(stream(), viewOf(array.data(), array.layout().storageSize(), device()),
                 viewOf(values));
        return values;
    }

protected:
    void SetUp() override
    {
        if (GetParam() == Backend::Gpu)
        {
            if (!Device::best().isGpu() && std::getenv("MDPRIM_REQUIRE_GPU") == nullptr)
            {
                GTEST_SKIP() << "No GPU is present";
            }
            stream_ = Stream(Device::gpu());
        }
    }

private:
    Stream stream_{ Device::cpu() };
};

} // namespace gmx::prim::test

//! Runs each TEST_P of \p Suite, a DeviceTest, on both back ends.
#define MDPRIM_TEST_ON_EACH_DEVICE(Suite)                                                          \
    INSTANTIATE_TEST_SUITE_P(                                                                      \
            , Suite,                                                                               \
            testing::Values(gmx::prim::test::Backend::Cpu, gmx::prim::test::Backend::Gpu),         \
            gmx::prim::test::backendName)

//! Runs each TEST_P of \p Suite, a DeviceTest, on the GPU alone.
#define MDPRIM_TEST_ON_GPU(Suite)                                                                  \
    INSTANTIATE_TEST_SUITE_P(, Suite, testing::Values(gmx::prim::test::Backend::Gpu),              \
                             gmx::prim::test::backendName)

#endif
