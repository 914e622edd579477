/*! \internal \file
 * \brief One step of a toy engine that uses every module.
 */
#ifndef MDPRIM_TESTS_ENGINE_STEP_H
#define MDPRIM_TESTS_ENGINE_STEP_H

#include <vector>

#include "gromacs/gpu_utils/transfer.h"
#include "gromacs/linearalgebra/blas1.h"
#include "gromacs/math/vec3.h"
#include "gromacs/reduction/sum.h"

namespace gmx::prim::test
{

class ToyEngine
{
public:
    explicit ToyEngine(const Stream& stream) : stream_(stream), v_(stream), packed_(stream) {}

    //! Gives atom i the velocity (i, 1, -i / 2).
    void setAtoms(Index atoms)
    {
        host_.resize(atoms);
        for (Index i = 0; i < atoms; ++i)
        {
            host_[i] = { static_cast<double>(i), 1, -0.5 * static_cast<double>(i) };
        }
        v_.resizeForOverwrite(stream_, Layout::planes(atoms, 3));
        packed_.resizeForOverwrite(stream_, Layout::packs(atoms, 3, 4));
    }

    //! Returns whether a trip through the device, which doubles the velocities, came out right.
    bool step()
    {
        upload(stream_, viewOf(host_), v_.view());
        scal(stream_, 2.0F, v_.view());
        copy(stream_, v_.view(), packed_.view());
        const float total = sum(stream_, packed_.view());
        const float crossed = dot(stream_, v_.view().component(0), v_.view().component(1));
        download(stream_, packed_.view(), viewOf(host_), TransferOptions().times(0.5));

        const auto atoms = static_cast<double>(host_.size());
        const double indices = atoms * (atoms - 1) / 2;
        return total == static_cast<float>(indices + 2 * atoms)
               && crossed == static_cast<float>(4 * indices) && host_.back()[0] == atoms - 1
               && host_.front()[1] == 1;
    }

private:
    Stream stream_;
    std::vector<Vec3<double>> host_;
    DeviceArray<float> v_;
    DeviceArray<float> packed_;
};

} // namespace gmx::prim::test

#endif
