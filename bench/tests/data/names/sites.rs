// Each allocation is on the line that its comment names, which the test checks.

// The standard one needs Rust 1.66.
#[inline(never)]
fn black_box<T>(value: T) -> T {
    let copy = unsafe { std::ptr::read_volatile(&value) };
    std::mem::forget(value);
    copy
}

struct World<T>(T);

impl<T: Copy> World<T> {
    #[inline(never)]
    fn spawn(&self) -> Box<[T; 6]> {
        Box::new([self.0; 6]) // site spawn 48
    }
}

#[inline(never)]
fn find_path(steps: usize) -> Vec<u8> {
    black_box(Vec::with_capacity(steps)) // site find_path 200
}

fn main() {
    for _ in 0..500 {
        black_box(black_box(World(1u64)).spawn());
        black_box(find_path(black_box(200)));
    }
}
