#ifndef GAMEPOOL_MALLOC_TESTS_FORMS_HPP
#define GAMEPOOL_MALLOC_TESTS_FORMS_HPP

#include "cases.h"

#include <cstring>
#include <new>

constexpr std::align_val_t wide{256};

inline void *aligned(void *block, size_t alignment) {
    REQUIRE(is_aligned(block, alignment));
    return std::memset(block, 1, 40);
}

// Six blocks without an alignment and six with, through all twenty forms.
inline void use_every_form() {
    operator delete(aligned(operator new(40), 16));
    operator delete(aligned(operator new(40), 16), 40);
    operator delete(aligned(operator new(40, std::nothrow), 16), std::nothrow);
    operator delete[](aligned(operator new[](40), 16));
    operator delete[](aligned(operator new[](40), 16), 40);
    operator delete[](aligned(operator new[](40, std::nothrow), 16), std::nothrow);
    operator delete(aligned(operator new(40, wide), 256), wide);
    operator delete(aligned(operator new(40, wide), 256), 40, wide);
    operator delete(aligned(operator new(40, wide, std::nothrow), 256), wide, std::nothrow);
    operator delete[](aligned(operator new[](40, wide), 256), wide);
    operator delete[](aligned(operator new[](40, wide), 256), 40, wide);
    operator delete[](aligned(operator new[](40, wide, std::nothrow), 256), wide, std::nothrow);
}

#endif
