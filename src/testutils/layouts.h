/*! \internal \file
 * \brief Layouts of items x components that take each path of a walk.
 */
#ifndef MDPRIM_TESTUTILS_LAYOUTS_H
#define MDPRIM_TESTUTILS_LAYOUTS_H

#include <vector>

#include "gromacs/gpu_utils/view.h"

namespace gmx::prim::test
{

//! A layout, and where its first element lies in storage that has room to spare on both sides.
struct Placed
{
    Layout layout;
    Index start;
    Index storage;

    Index offset(Index flat) const
    {
        const Index row = flat / layout.extent(2);
        return start
               + layout.offset(row / layout.extent(1), row % layout.extent(1),
                               flat % layout.extent(2));
    }
};

inline std::vector<Placed> placedLayouts(Index items, Index components)
{
    const Index storage = (2 * items + 64) * (components + 2);
    const Layout rows = Layout::rows(items, components);
    return { { rows, 0, storage },
             { rows, 1, storage },
             { rows.reversed(0), items * components + 2, storage },
             { Layout::rows(items, components, components + 1), 3, storage },
             { Layout::planes(items, components), 0, storage },
             { Layout::planes(items, components, items + 5), 2, storage },
             { Layout::strided({ items, components }, { 2 * components, 2 }), 0, storage },
             { Layout::packs(items, components, 4), 0, storage },
             { Layout::packs(items + 3, components, 8).slice(0, 3, items), 3, storage },
             { Layout::packs(items, components + 1, 8).slice(1, 0, components), 0, storage } };
}

} // namespace gmx::prim::test

#endif
