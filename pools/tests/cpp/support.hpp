#ifndef GAMEPOOL_TESTS_SUPPORT_HPP
#define GAMEPOOL_TESTS_SUPPORT_HPP

#include <gamepool/gamepool.hpp>

#include <stdexcept>
#include <string>
#include <vector>

extern "C" {
#include "support.h"
}

template <class Pool> constexpr bool is_move_only() {
    return !std::is_copy_constructible_v<Pool> && !std::is_copy_assignable_v<Pool> &&
           std::is_nothrow_move_constructible_v<Pool> && std::is_nothrow_move_assignable_v<Pool>;
}

inline gp::options at_most(std::size_t max_live) {
    gp::options options;
    options.max_live = max_live;
    return options;
}

#endif
