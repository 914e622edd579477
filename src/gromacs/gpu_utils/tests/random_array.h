/*! \internal \file
 * \brief Draws arrays of random layout, each with an offset formula of its own as an oracle.
 */
#ifndef MDPRIM_GPU_UTILS_TESTS_RANDOM_ARRAY_H
#define MDPRIM_GPU_UTILS_TESTS_RANDOM_ARRAY_H

#include <algorithm>
#include <array>
#include <functional>
#include <random>
#include <vector>

#include "gromacs/gpu_utils/view.h"

namespace gmx::prim::test
{

using Shape = std::array<Index, 3>;

class Random
{
public:
    explicit Random(unsigned seed) : engine_(seed) {}

    //! Returns an integer in [low, high].
    Index between(Index low, Index high)
    {
        return std::uniform_int_distribution<Index>(low, high)(engine_);
    }
    bool oneIn(Index chances) { return between(1, chances) == 1; }
    double real(double low, double high)
    {
        return std::uniform_real_distribution<double>(low, high)(engine_);
    }

    template<typename Range>
    void shuffle(Range* range)
    {
        std::shuffle(range->begin(), range->end(), engine_);
    }

private:
    std::mt19937_64 engine_;
};

//! An array inside a block of `storage` elements.
struct RandomArray
{
    Layout layout;
    Index first = 0;
    Index storage = 0;
    Shape padded{};
    //! Returns an element's place in the block, without asking the layout.
    std::function<Index(Index, Index, Index)> place;
};

//! Returns rows, planes or packs of \p shape, perhaps the tail of a longer array.
inline RandomArray drawAtomArray(Random* random, const Shape& shape)
{
    const Index skipped = random->oneIn(3) ? random->between(1, 12) : 0;
    const Index n = shape[0] + skipped;
    const Index c = shape[1];
    const Index gap = random->oneIn(2) ? 0 : random->between(1, 2);
    const Index width = Index{ 1 } << random->between(1, 5);
    RandomArray array;
    std::function<Index(Index, Index)> offset;
    switch (random->between(0, 2))
    {
        case 0:
            array.layout = Layout::rows(n, c, c + gap);
            array.padded = { shape[0], c + gap, 1 };
            offset = [=](Index i, Index j) { return i * (c + gap) + j; };
            break;
        case 1:
            array.layout = Layout::planes(n, c, n + gap);
            array.padded = { shape[0] + gap, c, 1 };
            offset = [=](Index i, Index j) { return i + j * (n + gap); };
            break;
        default:
            array.layout = Layout::packs(n, c, width);
            array.padded = { (n + width - 1) / width * width - skipped, c, 1 };
            offset = [=](Index i, Index j)
            { return i / width * width * c + j * width + i % width; };
    }
    const Index margin = random->between(0, 17);
    array.storage = margin + array.layout.storageSize() + random->between(0, 1) * 5;
    array.first = margin + offset(skipped, 0);
    array.layout = array.layout.slice(0, skipped, shape[0]);
    array.place = [=](Index i, Index j, Index /*k*/) { return margin + offset(i + skipped, j); };
    return array;
}

//! Returns an array of \p shape with its axes in any order, any of them gapped or reversed.
inline RandomArray drawStridedArray(Random* random, const Shape& shape, int rank)
{
    std::vector<int> order = { 0, 1, 2 };
    order.resize(rank);
    random->shuffle(&order);
    Shape strides{};
    Index step = random->oneIn(5) ? random->between(2, 3) : 1;
    RandomArray array;
    array.first = random->between(0, 17);
    array.storage = array.first;
    for (const int axis : order)
    {
        const bool isReversed = random->oneIn(6) && shape[axis] > 0;
        strides[axis] = isReversed ? -step : step;
        array.first += isReversed ? step * (shape[axis] - 1) : 0;
        step = step * std::max<Index>(shape[axis], 1)
               + (random->oneIn(4) ? random->between(1, 3) : 0);
    }
    array.storage += step;
    array.layout = rank == 1   ? Layout::strided({ shape[0] }, { strides[0] })
                   : rank == 2 ? Layout::strided({ shape[0], shape[1] }, { strides[0], strides[1] })
                               : Layout::strided({ shape[0], shape[1], shape[2] },
                                                 { strides[0], strides[1], strides[2] });
    array.padded = shape;
    array.place = [=, first = array.first](Index i, Index j, Index k)
    { return first + i * strides[0] + j * strides[1] + k * strides[2]; };
    return array;
}

inline RandomArray drawArray(Random* random, const Shape& shape, int rank)
{
    return rank == 2 && !random->oneIn(4) ? drawAtomArray(random, shape)
                                          : drawStridedArray(random, shape, rank);
}

template<typename Visit>
void forEachIndex(const Shape& shape, const Visit& visit)
{
    for (Index i = 0; i < shape[0]; ++i)
    {
        for (Index j = 0; j < shape[1]; ++j)
        {
            for (Index k = 0; k < shape[2]; ++k)
            {
                visit(i, j, k);
            }
        }
    }
}

} // namespace gmx::prim::test

#endif
