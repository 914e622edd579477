/*! \internal \file
 * \brief Device memory on the CUDA runtime alone, for files that rename the library's namespace.
 */
#ifndef MDPRIM_MATH_TESTS_GPU_VECTOR_H
#define MDPRIM_MATH_TESTS_GPU_VECTOR_H

#include <memory>
#include <stdexcept>
#include <vector>

#include <cuda_runtime.h>

namespace gmx::mathtest
{

inline void checkCuda(cudaError_t error)
{
    if (error != cudaSuccess)
    {
        throw std::runtime_error(cudaGetErrorString(error));
    }
}

template<typename T>
class GpuVector
{
public:
    explicit GpuVector(const std::vector<T>& values) : size_(values.size())
    {
        T* memory = nullptr;
        checkCuda(cudaMalloc(&memory, size_ * sizeof(T)));
        data_.reset(memory, cudaFree);
        checkCuda(cudaMemcpy(memory, values.data(), size_ * sizeof(T), cudaMemcpyHostToDevice));
    }
    explicit GpuVector(std::size_t size) : GpuVector(std::vector<T>(size)) {}

    T* data() const { return data_.get(); }

    //! Waits for the default stream, and throws if a launch failed.
    std::vector<T> toHost() const
    {
        std::vector<T> values(size_);
        checkCuda(cudaGetLastError());
        checkCuda(cudaMemcpy(values.data(), data(), size_ * sizeof(T), cudaMemcpyDeviceToHost));
        return values;
    }

private:
    std::size_t size_;
    std::shared_ptr<T> data_;
};

} // namespace gmx::mathtest

#endif
