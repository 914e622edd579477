/*! \internal \file
 * \brief Captures a stream's work in a CUDA graph.
 */
#ifndef MDPRIM_TESTUTILS_CAPTURED_GRAPH_H
#define MDPRIM_TESTUTILS_CAPTURED_GRAPH_H

#include <cstddef>
#include <functional>
#include <memory>

#include <cuda_runtime_api.h>
#include <gtest/gtest.h>

#include "gromacs/gpu_utils/stream.h"

namespace gmx::prim::test
{

class CapturedGraph
{
public:
    //! Captures what \p work queues on \p stream, in the strictest mode.
    CapturedGraph(const Stream& stream, const std::function<void()>& work)
    {
        EXPECT_EQ(cudaStreamBeginCapture(stream.native(), cudaStreamCaptureModeGlobal),
                  cudaSuccess);
        work();
        cudaGraph_t graph = nullptr;
        cudaGraphExec_t executable = nullptr;
        EXPECT_EQ(cudaStreamEndCapture(stream.native(), &graph), cudaSuccess);
        EXPECT_EQ(cudaGraphGetNodes(graph, nullptr, &nodes_), cudaSuccess);
        EXPECT_EQ(cudaGraphInstantiate(&executable, graph, 0), cudaSuccess);
        executable_.reset(executable, cudaGraphExecDestroy);
        cudaGraphDestroy(graph);
    }

    std::size_t nodes() const { return nodes_; }

    void replay(const Stream& stream) const
    {
        EXPECT_EQ(cudaGraphLaunch(executable_.get(), stream.native()), cudaSuccess);
    }

private:
    std::shared_ptr<CUgraphExec_st> executable_;
    std::size_t nodes_ = 0;
};

} // namespace gmx::prim::test

#endif
