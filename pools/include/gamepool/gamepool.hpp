/* gamepool for C++17: typed, move-only owners of the C pools. Header-only, and usable without
 * exceptions and run-time type information.
 *
 * A call that can fail gives nullptr, a null handle or a gp_status. A pool whose construction
 * failed, or that was moved from, is empty and makes nothing; its status() says why. */
#ifndef GAMEPOOL_GAMEPOOL_HPP
#define GAMEPOOL_GAMEPOOL_HPP

#include <gamepool/gamepool.h>

#include <gamepool/cpp/adaptive_pool.hpp>
#include <gamepool/cpp/array.hpp>
#include <gamepool/cpp/concurrent_pool.hpp>
#include <gamepool/cpp/handle_pool.hpp>
#include <gamepool/cpp/poly_pool.hpp>
#include <gamepool/cpp/pool.hpp>
#include <gamepool/cpp/recycling_pool.hpp>
#include <gamepool/cpp/resources.hpp>
#include <gamepool/cpp/ring.hpp>
#include <gamepool/cpp/world.hpp>

#endif
