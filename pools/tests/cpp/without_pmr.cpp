// The pools and the resources work where the C++ library has no std::pmr::memory_resource.
#include <gamepool/gamepool.hpp>

int main() {
    gp::pool<int> numbers;
    gp::arena scratch;
    gp::size_classes blocks;
    scratch.deallocate(scratch.allocate(8), 8);
    blocks.deallocate(blocks.allocate(8), 8);
    return *numbers.create(1) == *scratch.create<int>(1) && blocks.stats().live == 0 ? 0 : 1;
}
