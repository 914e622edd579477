/*! \internal \file
 * \brief Lets the environment override a tuning constant, for sweeps.
 */
#ifndef MDPRIM_GPU_UTILS_TUNE_H
#define MDPRIM_GPU_UTILS_TUNE_H

#include <cstdlib>
#define tune(name, fallback)                                                                       \
    (                                                                                              \
            []                                                                                     \
            {                                                                                      \
                static const long v = std::getenv("TUNE_" name)                                    \
                                              ? std::atol(std::getenv("TUNE_" name))               \
                                              : (fallback);                                        \
                return static_cast<int>(v);                                                        \
            }())

#endif
